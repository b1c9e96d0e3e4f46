"""The version of a package that was given with its `.dist-info`, which many read as they load."""

import _photofinish


class PackageNotFoundError(ModuleNotFoundError):
    def __str__(self) -> str:
        return f"No package metadata was found for {self.args[0]}"


def _normalised(name: str) -> str:
    return name.lower().replace("-", "_").replace(".", "_")


def version(distribution_name: str) -> str:
    for file in _photofinish.given_files():
        folder, found, _ = file.partition(".dist-info/")
        name, _, number = folder.partition("-")
        if found and _normalised(name) == _normalised(distribution_name):
            return number
    raise PackageNotFoundError(distribution_name)
