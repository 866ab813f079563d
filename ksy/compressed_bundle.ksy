meta:
  id: compressed_bundle
  title: Compressed Clang offload bundle (CCOB)
  file-extension: hipfb
  license: MIT
  ks-version: '0.11'
  imports:
    - offload_bundle
    - zstd_frame_header
  endian: le
doc: |
  A header, then one zlib or zstd stream that expands to a plain offload bundle.
  Kaitai Struct cannot expand zstd: `softgpu-ksy extract --bundles FILE -o DIR`
  writes the plain bundle.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/OffloadBundle.cpp
-webide-representation: '{header}{hint}'
seq:
  - id: header
    type: compressed_bundle_header
  - id: data
    -orig-id: Compressed Data
    size: >-
      (header.version == 1 ? _io.size : header.total_size.as<s8>) - len_header
instances:
  len_header:
    value: 'header.version == 1 ? 20 : header.version == 2 ? 24 : 32'
  bundle:
    pos: len_header
    size: data.length
    type: offload_bundle
    process: zlib
    valid:
      expr: _._io.size.as<u8> == header.uncompressed_size
    if: header.method == methods::zlib
    doc: |
      No runtime limits the output, and the size is checked only afterwards.
      With untrusted input, expand `data` yourself.
  zstd_header:
    pos: len_header
    type: zstd_frame_header
    if: header.method == methods::zstd
  hint:
    value: >-
      header.method == methods::zstd
      ? ". To expand it, run: softgpu-ksy extract --bundles FILE -o DIR" : ""
    doc: For display.
types:
  compressed_bundle_header:
    doc: The spec `ccob_header` has the same fields, and imports nothing.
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
          any-of: [1, 2, 3]
      - id: method
        -orig-id: CompressionFormat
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
          min: '(version == 2 ? 24 : 32).as<u8>'
          max: _io.size.as<u8>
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
