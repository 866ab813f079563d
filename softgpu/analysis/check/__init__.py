"""Whether the inputs have code for a device. docs/check.md states the rules and their sources.

Read the modules in this order:

1. `inventory` collects what one reading found, file by file, and `packages` says whose each file is.
2. `layout` arranges those files as packages and folders. No device is involved yet.
3. `selection` picks the image of one bundle for a device, and `loading` says whether HIP accepts it.
4. `file_rules`, `rules`, `kpack` and `tensile` say what files, folders and packages demand of the device.
   `demands` has the terms in which they say it.
5. `result` gives the answer, with `requirements` and `advice`. `table` sets several answers side by side.
"""
