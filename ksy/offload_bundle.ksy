meta:
  id: offload_bundle
  title: Clang offload bundle
  file-extension: hipfb
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  A table of entries, one for each target, followed by their bodies. It states
  no total size: it ends with the table or the furthest body, whichever is
  later. Only the bytes of a body say what it is; its ID does not.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/clang/docs/ClangOffloadBundler.rst Bundled Binary File Layout
types:
  bundle_header:
    seq:
      - id: magic
        -orig-id: Magic_String
        contents: __CLANG_OFFLOAD_BUNDLE__
      - id: num_entries
        -orig-id: Number_Of_Bundle_Entries
        type: u8
        valid:
          min: 0
          max: (_io.size - _io.pos) / 24
  bundle_entry_header:
    seq:
      - id: ofs_body
        -orig-id: Bundle_Entry_Code_Object_Offset
        type: u8
        doc: Counts from the bundle's magic.
      - id: len_body
        -orig-id: Bundle_Entry_Code_Object_Size
        type: u8
        doc: 0 for the host entry of a HIP fat binary.
      - id: len_id
        -orig-id: Bundle_Entry_ID_Length
        type: u8
        valid:
          min: 0
          max: _io.size - _io.pos
        doc: May count trailing NULs.
