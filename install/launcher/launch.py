"""Starts the kernel for Jupyter. Its arguments are Java's, as kernel.json gives them.

The Python that runs it is Jupyter's, which may be in an environment that has no iagent.
"""

import os
import sys

import jvm


def main(arguments: list[str]) -> None:
    try:
        home = jvm.find_home()
        # An archive fits one jar and one Java.
        jar = arguments[arguments.index("-jar") + 1]
        archive = os.path.join(jvm.cache_folder(jar, home), "iagent.jsa")
        jvm.become(home, [word.replace("=@archive@", f"={archive}") for word in arguments])
    except jvm.NoJavaError as error:
        print(error, file=sys.stderr, flush=True)
        explain_in_notebook(arguments[arguments.index("kernel") + 1], str(error))


def explain_in_notebook(connection_file: str, problem: str) -> None:
    import site

    site.main()  # Python was started without Jupyter's packages, which only this needs.
    from stand_in import StandIn

    StandIn(connection_file, f"{problem} Then start Jupyter again.").serve()


if __name__ == "__main__":
    main(sys.argv[1:])
