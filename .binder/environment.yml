# For Binder, which brings its own JupyterLab. postBuild then installs the kernel.
channels:
  - conda-forge
dependencies:
  - maven
  - openjdk=17
  - pip
  - python=3.12
