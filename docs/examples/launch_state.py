"""Loads one kernel of a library for one GPU, and prints what a launcher needs to start it.

Usage: python launch_state.py LIBRARY DEVICE KERNEL [ARGUMENT...]
An argument with a decimal point is a float, and any other an integer.
"""

import sys

import softgpu

BASE = 0x7F00_0000_0000
library, device, name, *words = sys.argv[1:]
values = [float(word) if "." in word else int(word, 0) for word in words]

# Of each bundle, `device` keeps the code object that the runtime would load.
for image in softgpu.read(library, device=device, with_data=True):
    if any(kernel.name == name for kernel in image.kernels or ()):
        break
else:
    sys.exit(f"{library} has no kernel {name} for {device}")

kernel = image.kernel(name)
memory = image.load(BASE)
entry = kernel.descriptor.entry_address
print(f"target: {image.target}")
print(f"memory: {len(memory):#x} bytes at {BASE:#x}")
print(f"descriptor: {len(kernel.descriptor.raw)} bytes at {BASE + kernel.descriptor.address:#x}")
print(f"entry: {BASE + entry:#x}, starting with {memory[entry : entry + 8].hex(' ', -4)}")
for value in kernel.initial_registers or ():
    bits = f", bits {value.bits[0]} to {value.bits[1]}" if value.bits else ""
    print(f"{value.register:8} {value.name}{bits}")
print("arguments:", kernel.pack_args(*values, grid=4, block=64).hex(" ", -4))
