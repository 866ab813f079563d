meta:
  id: ccob_header
  title: Header of a compressed Clang offload bundle (CCOB)
  application:
    - clang-offload-bundler
    - ROCm
  file-extension: hipfb
  tags:
    - archive
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  What `--offload-compress` makes Clang write in place of a plain offload
  bundle. One zlib or zstd stream follows, which expands to the plain bundle.

  For a sample, run `clang -x hip --offload-device-only --offload-compress
  --offload-arch=gfx1100 -nogpuinc -nogpulib -c k.hip -o k.hipfb`.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/OffloadBundle.cpp
-webide-representation: >-
  {method}, version {version:dec}, expands to {uncompressed_size:dec} bytes
seq:
  - id: magic
    -orig-id: Magic
    contents: CCOB
  - id: version
    -orig-id: Version
    type: u2
    valid:
      any-of:
        - 1
        - 2
        - 3
  - id: method
    -orig-id: CompressionFormat
    type: u2
    enum: methods
    valid:
      in-enum: true
  - id: total_size
    -orig-id: FileSize
    type:
      switch-on: version
      cases:
        2: u4
        3: u8
    valid:
      min: len_header
    if: version >= 2
    doc: |
      Includes this header. Version 1 lacks it, so that only expanding the
      stream finds its end.
  - id: uncompressed_size
    -orig-id: UncompressedFileSize
    type:
      switch-on: version
      cases:
        3: u8
        _: u4
  - id: hash
    -orig-id: Hash
    size: 8
    doc: |
      The first 8 bytes of the plain bundle's MD5 digest. LLVM prints them as a
      little-endian integer, so that they look reversed.
instances:
  len_header:
    value: '(version == 1 ? 20 : version == 2 ? 24 : 32).as<u8>'
enums:
  methods:
    0:
      id: zlib
      -orig-id: Zlib
    1:
      id: zstd
      -orig-id: Zstd
