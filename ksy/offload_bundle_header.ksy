meta:
  id: offload_bundle_header
  title: Header of a Clang offload bundle
  application:
    - clang-offload-bundler
    - ROCm
  file-extension: hipfb
  tags:
    - archive
  license: MIT
  ks-version: '0.9'
  endian: le
doc: |
  Clang joins the outputs of one translation unit for several targets into an
  offload bundle. HIP programs keep theirs in the section `.hip_fatbin`. This
  table starts the bundle, and says where the body for each target is.

  For a sample, run `clang -x hip --offload-device-only --offload-arch=gfx1100
  -nogpuinc -nogpulib -c k.hip -o k.hipfb`.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst Bundled Binary File Layout
-webide-representation: '{num_entries:dec} entries, {len_bundle:dec} bytes'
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
  - id: entries
    type: >-
      bundle_header_entry(
      _index != 0 ? entries[_index - 1].table_end : 32,
      _index != 0 ? entries[_index - 1].bodies_end : 0)
    repeat: expr
    repeat-expr: num_entries.as<s8>
instances:
  len_bundle:
    value: >-
      num_entries == 0 ? 32.as<u8>
      : entries.last.bodies_end > entries.last.table_end
      ? entries.last.bodies_end : entries.last.table_end
    doc: |
      A bundle states no size. It ends with the table or with the furthest body,
      whichever is later.
types:
  bundle_header_entry:
    -webide-representation: '{id}'
    params:
      - id: previous_table_end
        type: u8
      - id: previous_bodies_end
        type: u8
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
      - id: id
        -orig-id: Bundle Entry ID
        size: len_id
        type: str
        pad-right: 0
        encoding: UTF-8
        doc: |
          The offload kind, the triple and the target ID, joined by dashes, as
          in `hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-`.
        doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/clang/docs/ClangOffloadBundler.rst Bundle Entry ID
    instances:
      table_end:
        value: ((previous_table_end + 24).as<u8> + len_id.as<u8>).as<u8>
        doc: Where this entry ends, from the bundle's magic.
      body_end:
        value: (ofs_body + len_body).as<u8>
      bodies_end:
        value: >-
          len_body != 0 and body_end > previous_bodies_end
          ? body_end : previous_bodies_end
        doc: The furthest end of this body and all earlier ones.
