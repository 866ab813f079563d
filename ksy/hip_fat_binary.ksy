meta:
  id: hip_fat_binary
  title: HIP fat binary
  file-extension: hipfb
  license: MIT
  ks-version: '0.11'
  imports:
    - checked_range
    - compressed_bundle
    - offload_bundle
  endian: le
doc: |
  The content of the section `.hip_fatbin`. The linker joins one offload bundle
  for each translation unit, plain or compressed, and fills the gaps with zeros.
  Nothing lists the bundles, so each is found from the end of the one before.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst
seq:
  - id: bundles
    type: fat_bundle(_io.pos)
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
        pos: offset
        type: fat_bundle_extent(offset)
  fat_bundle_extent:
    doc: Reads ahead to learn where a bundle ends and where the next one starts.
    -webide-representation: '{len_bundle:dec} bytes'
    params:
      - id: offset
        type: u8
    seq:
      - id: compressed_header
        type: compressed_bundle::compressed_bundle_header
        valid:
          expr: _.version == 1 or _.total_size <= _io.size - offset
        if: is_compressed
      - id: plain_header
        type: offload_bundle::bundle_header
        if: not is_compressed
      - id: entries
        type: >-
          fat_entry_extent(offset,
          _index == 0 ? 0 : entries[_index - 1].furthest_end)
        repeat: expr
        repeat-expr: plain_header.num_entries
        if: not is_compressed
    instances:
      magic:
        pos: offset
        size: '_io.size - offset < 4 ? _io.size - offset : 4'
      is_compressed:
        value: magic == [0x43, 0x43, 0x4f, 0x42]
      len_table:
        value: >-
          (plain_header.num_entries == 0 ? 32
          : entries.last.id_range.offset + entries.last.id_range.size
          - offset).as<u8>
        if: not is_compressed
      len_bundle:
        value: >-
          (is_compressed ? (compressed_header.version == 1
          ? _io.size - offset : compressed_header.total_size)
          : plain_header.num_entries > 0
          and entries.last.furthest_end > len_table
          ? entries.last.furthest_end : len_table).as<u8>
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
  fat_entry_extent:
    -webide-representation: '{furthest_end}'
    params:
      - id: ofs_bundle
        type: u8
      - id: previous_end
        type: u8
    seq:
      - id: header
        type: offload_bundle::bundle_entry_header
      - id: body_range
        type: >-
          checked_range(header.ofs_body, header.len_body, 1,
          _io.size - ofs_bundle)
        if: header.len_body != 0
      - id: id_range
        type: checked_range(_io.pos, header.len_id, 1, _io.size)
      - id: id
        -orig-id: Bundle Entry ID
        size: id_range.size
    instances:
      furthest_end:
        value: >-
          (header.len_body != 0
          and header.ofs_body + header.len_body > previous_end
          ? header.ofs_body + header.len_body : previous_end).as<u8>
        doc: Of this body and all earlier ones, from the bundle's magic.
