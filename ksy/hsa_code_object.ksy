meta:
  id: hsa_code_object
  title: AMDGPU code object, as a loader needs it
  application: ROCm
  file-extension:
    - hsaco
    - co
  tags:
    - executable
  license: MIT
  ks-version: '0.9'
  imports:
    - amdgpu_generation
    - amdgpu_kernel_descriptor
  endian: le
doc: |
  The header, segments, sections, notes, symbols and kernel descriptors of a
  64-bit little-endian code object, as every GCN and later GPU has them. It
  searches for nothing, so that it compiles in Go and Rust too.

  A kernel is a symbol for which `has_descriptor` is true. The kernels of code
  object V1 and V2 have no descriptor, and a file without section headers shows
  no symbols. Extended section numbering and relocations are not read, the
  metadata note stays bytes, and ranges are left to the runtime to check.

  For a sample, compile any OpenCL kernel with `clang -target amdgcn-amd-amdhsa
  -mcpu=gfx1100 -nogpulib k.cl -o k.hsaco`.
doc-ref:
  - https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/docs/AMDGPUUsage.rst ELF Code Object
  - https://www.sco.com/developers/gabi/2012-12-31/contents.html
seq:
  - id: magic
    -orig-id: EI_MAG0
    contents: [0x7f, ELF]
  - id: elf_class
    -orig-id: EI_CLASS
    type: u1
    valid: 2
    doc: 64-bit.
  - id: byte_order
    -orig-id: EI_DATA
    type: u1
    valid: 1
    doc: Little-endian.
  - id: ident_version
    -orig-id: EI_VERSION
    type: u1
  - id: os_abi
    -orig-id: EI_OSABI
    type: u1
    doc: 64 for HSA, 65 for PAL, 66 for Mesa.
  - id: abi_version
    -orig-id: EI_ABIVERSION
    type: u1
    doc: For HSA, the code object version less 2.
  - id: reserved1
    -orig-id: EI_PAD
    size: 7
  - id: file_type
    -orig-id: e_type
    type: u2
    doc: 1 for a relocatable file, 3 for a linked one.
  - id: elf_machine
    -orig-id: e_machine
    type: u2
    valid: 224
  - id: version
    -orig-id: e_version
    type: u4
  - id: entry_address
    -orig-id: e_entry
    type: u8
  - id: ofs_segments
    -orig-id: e_phoff
    type: u8
  - id: ofs_sections
    -orig-id: e_shoff
    type: u8
  - id: machine
    -orig-id: EF_AMDGPU_MACH
    type: u1
    doc: The processor, in the low byte of `e_flags`.
  - id: features
    -orig-id: e_flags
    type: u2
    doc: |
      From V4 on, xnack in bits 0 and 1 and sramecc in bits 2 and 3: 0 for
      unsupported, 1 for any, 2 for off and 3 for on.
  - id: generic_version
    -orig-id: EF_AMDGPU_GENERIC_VERSION
    type: u1
  - id: len_header
    -orig-id: e_ehsize
    type: u2
  - id: len_segment
    -orig-id: e_phentsize
    type: u2
    valid:
      any-of:
        - 0
        - 56
  - id: num_segments
    -orig-id: e_phnum
    type: u2
  - id: len_section
    -orig-id: e_shentsize
    type: u2
    valid:
      any-of:
        - 0
        - 64
  - id: num_sections
    -orig-id: e_shnum
    type: u2
  - id: names_section_index
    -orig-id: e_shstrndx
    type: u2
instances:
  processor:
    type: amdgpu_generation(machine)
  segments:
    pos: ofs_segments.as<s8>
    type: hsa_segment
    repeat: expr
    repeat-expr: num_segments
  sections:
    pos: ofs_sections.as<s8>
    type: hsa_section
    repeat: expr
    repeat-expr: num_sections
types:
  hsa_segment:
    -orig-id: Elf64_Phdr
    -webide-representation: '{len_body:dec} bytes at {address}'
    seq:
      - id: segment_type
        -orig-id: p_type
        type: u4
        doc: 1 for a segment to load, 4 for notes.
      - id: flags
        -orig-id: p_flags
        type: u4
      - id: ofs_body
        -orig-id: p_offset
        type: u8
      - id: address
        -orig-id: p_vaddr
        type: u8
      - id: physical_address
        -orig-id: p_paddr
        type: u8
      - id: len_body
        -orig-id: p_filesz
        type: u8
      - id: memory_size
        -orig-id: p_memsz
        type: u8
      - id: alignment
        -orig-id: p_align
        type: u8
    instances:
      len_note_table:
        value: len_body
      note_table:
        pos: ofs_body.as<s8>
        size: len_note_table
        type: hsa_note_table
        if: segment_type == 4
  hsa_section:
    -orig-id: Elf64_Shdr
    -webide-representation: '{name}'
    seq:
      - id: ofs_name
        -orig-id: sh_name
        type: u4
      - id: section_type
        -orig-id: sh_type
        type: u4
        doc: 2 for the static symbols, 11 for the dynamic ones, 7 for notes.
      - id: flags
        -orig-id: sh_flags
        type: u8
      - id: address
        -orig-id: sh_addr
        type: u8
      - id: ofs_body
        -orig-id: sh_offset
        type: u8
      - id: len_body
        -orig-id: sh_size
        type: u8
      - id: link
        -orig-id: sh_link
        type: u4
        doc: In a symbol table, the section that holds the names.
      - id: info
        -orig-id: sh_info
        type: u4
      - id: alignment
        -orig-id: sh_addralign
        type: u8
      - id: len_entry
        -orig-id: sh_entsize
        type: u8
    instances:
      name:
        pos: >-
          _root.sections[_root.names_section_index].ofs_body.as<s8>
          + ofs_name.as<s8>
        type: strz
        encoding: UTF-8
        if: _root.names_section_index != 0
        -webide-parse-mode: eager
      len_note_table:
        value: len_body
      note_table:
        pos: ofs_body.as<s8>
        size: len_note_table
        type: hsa_note_table
        if: section_type == 7
      symbols:
        pos: ofs_body.as<s8>
        type: hsa_symbol(_root.sections[link.as<s4>].ofs_body.as<s8>)
        repeat: expr
        repeat-expr: len_body.as<s8> / 24
        if: section_type == 2 or section_type == 11
  hsa_note_table:
    seq:
      - id: notes
        type: hsa_note
        repeat: eos
  hsa_note:
    -orig-id: Elf64_Nhdr
    -webide-representation: '{owner} {note_type:dec}'
    seq:
      - id: len_owner
        -orig-id: n_namesz
        type: u4
        doc: Includes the final NUL.
      - id: len_body
        -orig-id: n_descsz
        type: u4
      - id: note_type
        -orig-id: n_type
        type: u4
        doc: Type 32 of the owner `AMDGPU` is the metadata, in MessagePack.
      - id: owner
        -orig-id: name
        size: (len_owner + 3) / 4 * 4
        type: strz
        encoding: UTF-8
      - id: body
        -orig-id: desc
        size: len_body
      - id: padding
        size: (4 - len_body % 4) % 4
        if: not _io.eof
        doc: Up to a multiple of four bytes. The last note may lack it.
  hsa_symbol:
    -orig-id: Elf64_Sym
    -webide-representation: '{name}'
    params:
      - id: ofs_names
        type: s8
    seq:
      - id: ofs_name
        -orig-id: st_name
        type: u4
      - id: info
        -orig-id: st_info
        type: u1
        doc: |
          The binding in the high four bits, 0 for a local symbol. The type in
          the low four: 1 for data, 2 for code, 10 for a kernel of V1 or V2.
      - id: other
        -orig-id: st_other
        type: u1
      - id: section_index
        -orig-id: st_shndx
        type: u2
        doc: 0 for an undefined symbol. Values from 0xff00 up name no section.
      - id: value
        -orig-id: st_value
        type: u8
        doc: An address; in a relocatable file, an offset into the section.
      - id: len_data
        -orig-id: st_size
        type: u8
    instances:
      name_bytes:
        pos: ofs_names + ofs_name.as<s8>
        terminator: 0
      name:
        value: name_bytes.to_s("UTF-8")
      name_suffix:
        pos: ofs_names + (ofs_name.as<s8> + name_bytes.length.as<s8> - 3).as<s8>
        size: 3
        if: name_bytes.length > 3
      is_in_section:
        value: section_index != 0 and section_index < 0xff00
      has_descriptor:
        value: >-
          is_in_section and name_bytes.length > 3
          and name_suffix == [0x2e, 0x6b, 0x64]
        doc: The name is that of a kernel, with `.kd` after it.
      ofs_data:
        value: >-
          (_root.sections[section_index].ofs_body.as<u8>
          + (value - _root.sections[section_index].address).as<u8>).as<s8>
        if: is_in_section
        doc: Where the symbol's bytes are in the file.
      descriptor:
        pos: ofs_data.as<s8>
        size: 64
        type: amdgpu_kernel_descriptor(_root.processor.number)
        if: has_descriptor
