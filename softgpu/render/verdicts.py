"""What each verdict means, in words, and its colour."""

SUMMARIES = {
    "native": ("has compatible code, built for this processor", "green"),
    "generic": ("has compatible code, some of it built for the processor's generic family", "green"),
    "jit": ("has compatible code, some of which the runtime compiles when it loads", "green"),
    "partial": ("only some of the device code is compatible with this device", "red"),
    "missing": ("none of the device code is compatible with this device", "red"),
    "no_device_code": ("the inputs hold no AMD GPU code that a program could load", "red"),
    "unknown": ("something that could not be read, or was not given, could change the answer", "yellow"),
}
