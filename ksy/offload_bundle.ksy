meta:
  id: offload_bundle
  title: Clang offload bundle
  file-extension: hipfb
  license: MIT
  ks-version: '0.11'
  imports:
    - checked_range
    - device_image
  endian: le
doc: |
  A table of entries, one for each target, followed by their bodies. It states
  no total size: it ends with the table or the furthest body, whichever is
  later. Only the bytes of a body say what it is; its ID does not.

  `offload_bundle_header` reads the table alone, and imports nothing.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst Bundled Binary File Layout
-webide-representation: '{header.num_entries:dec} entries'
seq:
  - id: header
    type: bundle_header
  - id: entries
    type: bundle_entry
    repeat: expr
    repeat-expr: header.num_entries.as<s8>
types:
  bundle_header:
    seq:
      - id: magic
        -orig-id: Magic String
        contents: __CLANG_OFFLOAD_BUNDLE__
      - id: num_entries
        -orig-id: Number Of Bundle Entries
        type: u8
        valid:
          min: 0
          max: ((_io.size - _io.pos) / 24).as<u8>
  bundle_entry_header:
    seq:
      - id: ofs_body
        -orig-id: Bundle Entry Code Object Offset
        type: u8
        doc: Counts from the bundle's magic.
      - id: len_body
        -orig-id: Bundle Entry Code Object Size
        type: u8
        doc: 0 for the host entry of a HIP fat binary.
      - id: len_id
        -orig-id: Bundle Entry ID Length
        type: u8
        valid:
          min: 0
          max: (_io.size - _io.pos).as<u8>
        doc: May count trailing NULs.
  bundle_entry:
    -webide-representation: '{id}'
    seq:
      - id: header
        type: bundle_entry_header
      - id: id
        -orig-id: Bundle Entry ID
        size: header.len_id
        type: str
        pad-right: 0
        encoding: UTF-8
        doc: |
          The offload kind, the triple and the target ID, joined by dashes, as
          in `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`. The last two contain
          dashes themselves, and older triples have three fields, not four.
        doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst Bundle Entry ID
    instances:
      body_range:
        type: >-
          checked_range(header.ofs_body, header.len_body, 1, _io.size.as<u8>)
        if: header.len_body != 0
      body:
        -orig-id: Bundle Entry Code Object
        pos: body_range.start
        size: body_range.size
        type: device_image
        if: header.len_body != 0
