"""Install conda-forge's Ollama in the folder that is named, for `install/start --local`.

Rattler is conda's machinery as a Python package, so the user needs no conda and no compiler.
"""

import asyncio
import sys

import rattler  # type: ignore[import-not-found]


async def install(folder: str) -> None:
    this_computer = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["ollama"], virtual_packages=this_computer)
    await rattler.install(packages, folder)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1]))
    except Exception as error:  # Rattler's errors share no narrower class.
        sys.exit(f"conda-forge: {error}")
