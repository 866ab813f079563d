meta:
  id: offload_binary
  title: LLVM offload binary
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  Device images with a string map each, as OpenMP and HIP's new driver put them
  in the section `.llvm.offloading`. Several binaries may sit back to back. All
  offsets count from the binary's own magic.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/include/llvm/Object/OffloadBinary.h
types:
  offload_header:
    -orig-id: Header
    seq:
      - id: magic
        -orig-id: Magic
        contents: [0x10, 0xff, 0x10, 0xad]
      - id: version
        -orig-id: Version
        type: u4
        valid:
          any-of: [1, 2]
      - id: total_size
        -orig-id: Size
        type: u8
        valid:
          min: 32
          max: _io.size
        doc: Includes this header.
      - id: ofs_entries
        -orig-id: EntryOffset
        type: u8
        valid:
          min: 32
          max: total_size
      - id: entry_size_or_count
        -orig-id: EntrySize
        type: u8
        doc: |
          In version 1 the size of the only entry. Version 2, which follows LLVM
          22, calls it EntriesCount.
    instances:
      num_entries:
        value: 'version == 1 ? 1 : entry_size_or_count'
  offload_entry:
    -orig-id: Entry
    seq:
      - id: image_kind
        -orig-id: TheImageKind
        type: u2
        doc: |
          0 none, 1 object, 2 bitcode, 3 cubin, 4 CUDA fat binary, 5 PTX, 6
          SPIR-V. A valid ELF may carry 0.
      - id: offload_kind
        -orig-id: TheOffloadKind
        type: u2
        doc: |
          1 OpenMP, 2 CUDA, 8 SYCL. HIP is 3 in LLVM 19 and 4 in LLVM 22, under
          the same format version.
      - id: flags
        -orig-id: Flags
        type: u4
      - id: ofs_strings
        -orig-id: StringOffset
        type: u8
      - id: num_strings
        -orig-id: NumStrings
        type: u8
      - id: ofs_image
        -orig-id: ImageOffset
        type: u8
      - id: len_image
        -orig-id: ImageSize
        type: u8
    instances:
      is_metadata_only:
        -orig-id: OIF_Metadata
        value: (flags & 1) != 0
        doc: The entry has no image. Defined from version 2 on.
  offload_string:
    -orig-id: StringEntry
    doc: The usual keys are `triple` and `arch`, in either order.
    params:
      - id: version
        type: u4
    seq:
      - id: ofs_key
        -orig-id: KeyOffset
        type: u8
        doc: The key ends with a NUL.
      - id: ofs_value
        -orig-id: ValueOffset
        type: u8
        doc: In version 1 the value ends with a NUL.
      - id: len_value
        -orig-id: ValueSize
        type: u8
        if: version >= 2
