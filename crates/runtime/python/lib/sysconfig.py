"""The one setting that scripts ask for: threads here switch as in a free-threaded build."""


def get_config_vars() -> dict[str, int]:
    return {"Py_GIL_DISABLED": 1}


def get_config_var(name: str) -> int | None:
    return get_config_vars().get(name)
