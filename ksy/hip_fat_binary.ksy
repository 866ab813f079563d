meta:
  id: hip_fat_binary
  title: HIP fat binary
  file-extension: hipfb
  license: MIT
  ks-version: '0.11'
  imports:
    - ccob_header
    - compressed_bundle
    - offload_bundle
    - offload_bundle_header
  endian: le
doc: |
  The content of the section `.hip_fatbin`. The linker joins one offload bundle
  for each translation unit, plain or compressed, and fills the gaps with zeros.
  Nothing lists the bundles, so each is found from the end of the one before.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
seq:
  - id: bundles
    type: fat_bundle(_io.pos.as<u8>)
    repeat: eos
types:
  fat_bundle:
    -webide-representation: '{plain}{compressed}'
    params:
      - id: offset
        type: u8
        doc: Counts from the start of the section.
    seq:
      - id: plain
        size: extent.len_bundle
        type: offload_bundle
        if: not extent.is_compressed
      - id: compressed
        size: extent.len_bundle
        type: compressed_bundle
        if: extent.is_compressed
      - id: padding
        size: extent.len_padding
        valid:
          expr: _.length == 0 or _.max == 0
        doc: Usually up to a multiple of 4096 in the section, but not always.
    instances:
      extent:
        pos: offset.as<s8>
        type: fat_bundle_extent(offset.as<s8>)
      is_zstd:
        value: >-
          extent.is_compressed
          and compressed.header.method == compressed_bundle::methods::zstd
      has_table:
        value: not is_zstd
      table:
        value: 'extent.is_compressed ? compressed.bundle : plain'
        if: has_table
        -webide-parse-mode: lazy
        doc: The plain bundle, whether it is stored as it is or with zlib.
  fat_bundle_extent:
    doc: Reads ahead to learn where a bundle ends and where the next one starts.
    -webide-representation: '{len_bundle:dec} bytes'
    params:
      - id: offset
        type: s8
    seq:
      - id: compressed_header
        type: ccob_header
        if: is_compressed
      - id: plain_header
        type: offload_bundle_header
        if: not is_compressed
      - id: check
        size: 0
        valid:
          expr: len_bundle > 0 and len_bundle <= _io.size - offset
        doc: Fails when the bundle is cut short.
    instances:
      magic:
        pos: offset
        size: '_io.size - offset < 4 ? _io.size - offset : 4'
      is_compressed:
        value: magic == [0x43, 0x43, 0x4f, 0x42]
      len_bundle:
        value: >-
          (not is_compressed ? plain_header.len_bundle.as<s8>
          : compressed_header.version == 1 ? _io.size - offset
          : compressed_header.total_size.as<s8>).as<s8>
        doc: |
          A compressed bundle of version 1 states no size. It gets the rest of
          the section, which hides any bundle after it.
      gap:
        pos: offset + len_bundle
        # Sized, because the C++ runtime throws in spite of `eos-error: false`.
        size: >-
          _io.size - offset - len_bundle < 65536
          ? _io.size - offset - len_bundle : 65536
        terminator: 0x43
        doc: |
          Up to the letter C, which is the first byte of a compressed bundle and
          the third of a plain one. A gap of 64 KiB or more is an error.
      len_padding:
        value: 'gap.length - (gap.length >= 2 and gap.last == 0x5f ? 2 : 0)'
