meta:
  id: compressed_bundle
  title: Compressed Clang offload bundle (CCOB)
  file-extension: hipfb
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  A header, then one zlib or zstd stream that expands to a plain offload bundle.
  Kaitai Struct cannot expand zstd: `softgpu-ksy extract --bundles FILE -o DIR`
  writes the plain bundle.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/lib/Object/OffloadBundle.cpp
types:
  compressed_bundle_header:
    seq:
      - id: magic
        -orig-id: Magic
        contents: CCOB
      - id: version
        -orig-id: Version
        type: u2
        valid:
          any-of: [1, 2, 3]
      - id: method
        -orig-id: Method
        type: u2
        enum: methods
        valid:
          in-enum: true
      - id: total_size
        -orig-id: FileSize
        type:
          switch-on: version == 2
          cases:
            true: u4
            false: u8
        valid:
          min: 'version == 2 ? 24 : 32'
          max: _io.size
        if: version >= 2
        doc: |
          Includes this header. Version 1 lacks it, so that only expanding the
          stream finds its end.
      - id: uncompressed_size
        -orig-id: UncompressedFileSize
        type:
          switch-on: version == 3
          cases:
            true: u8
            false: u4
      - id: hash
        -orig-id: Hash
        size: 8
        doc: |
          The first 8 bytes of the plain bundle's MD5 digest. LLVM prints them
          as a little-endian integer, so that they look reversed.
enums:
  methods:
    0:
      id: zlib
      -orig-id: Zlib
    1:
      id: zstd
      -orig-id: Zstd
