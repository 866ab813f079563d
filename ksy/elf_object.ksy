meta:
  id: elf_object
  title: Executable and Linkable Format (ELF)
  file-extension:
    - o
    - so
  xref:
    justsolve: Executable_and_Linkable_Format
    wikidata: Q1343830
  license: MIT
  ks-version: '0.11'
doc: |
  The tables of an ELF file of either class and byte order. They carry both the
  host programs that embed GPU code and the AMDGPU code objects themselves.
doc-ref: https://www.sco.com/developers/gabi/2013-06-10/contents.html
seq:
  - id: magic
    -orig-id: EI_MAG0
    contents: [0x7f, ELF]
  - id: elf_class
    -orig-id: EI_CLASS
    type: u1
    valid:
      any-of: [1, 2]
    doc: 1 for 32-bit addresses and offsets, 2 for 64-bit ones.
  - id: byte_order
    -orig-id: EI_DATA
    type: u1
    valid:
      any-of: [1, 2]
    doc: 1 for little-endian, 2 for big-endian.
  - id: ident_version
    -orig-id: EI_VERSION
    type: u1
  - id: os_abi
    -orig-id: EI_OSABI
    type: u1
    doc: Values from 64 up depend on the machine.
  - id: abi_version
    -orig-id: EI_ABIVERSION
    type: u1
    doc: Its meaning depends on `os_abi`.
  - id: reserved1
    -orig-id: EI_PAD
    size: 7
  - id: header
    -orig-id: Elf_Ehdr
    type: elf_header
instances:
  is_64:
    value: elf_class == 2
  is_le:
    value: byte_order == 1
types:
  elf_header:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch4.eheader.html
    seq:
      - id: file_type
        -orig-id: e_type
        type: u2
        doc: See the enum `file_types`.
      - id: machine
        -orig-id: e_machine
        type: u2
        doc: See the enum `machines`.
      - id: version
        -orig-id: e_version
        type: u4
      - id: entry_address
        -orig-id: e_entry
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: ofs_segments
        -orig-id: e_phoff
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: 0 when there is no program header table.
      - id: ofs_sections
        -orig-id: e_shoff
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: 0 when there is no section header table.
      - id: flags
        -orig-id: e_flags
        type: u4
        doc: Specific to the machine.
      - id: len_header
        -orig-id: e_ehsize
        type: u2
        doc: Minimal writers leave it 0, so nothing relies on it.
      - id: len_segment
        -orig-id: e_phentsize
        type: u2
        doc: Size of one program header.
      - id: num_segments
        -orig-id: e_phnum
        type: u2
        doc: 0xffff means that the count is the `info` of section 0.
      - id: len_section
        -orig-id: e_shentsize
        type: u2
        doc: Size of one section header.
      - id: num_sections
        -orig-id: e_shnum
        type: u2
        doc: |
          0 in a file that has a section table means that the count is the
          `len_body` of section 0.
      - id: names_section_index
        -orig-id: e_shstrndx
        type: u2
        doc: |
          The section that holds the section names. 0xffff means that the index
          is the `link` of section 0.
  elf_segment:
    -orig-id: Elf_Phdr
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch5.pheader.html
    seq:
      - id: segment_type
        -orig-id: p_type
        type: u4
        doc: See the enum `segment_types`.
      - id: flags64
        -orig-id: p_flags
        type: u4
        if: _root.is_64
      - id: ofs_body
        -orig-id: p_offset
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: address
        -orig-id: p_vaddr
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: physical_address
        -orig-id: p_paddr
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: len_body
        -orig-id: p_filesz
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: memory_size
        -orig-id: p_memsz
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: flags32
        -orig-id: p_flags
        type: u4
        if: not _root.is_64
      - id: alignment
        -orig-id: p_align
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
  elf_section:
    -orig-id: Elf_Shdr
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch4.sheader.html
    seq:
      - id: ofs_name
        -orig-id: sh_name
        type: u4
        doc: Counts from the start of the section that holds the names.
      - id: section_type
        -orig-id: sh_type
        type: u4
        doc: See the enum `section_types`.
      - id: flags
        -orig-id: sh_flags
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: |
          Code object V1 adds 0x100000 (HSA_GLOBAL), 0x200000 (HSA_READONLY),
          0x400000 (HSA_CODE) and 0x800000 (HSA_AGENT).
      - id: address
        -orig-id: sh_addr
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: ofs_body
        -orig-id: sh_offset
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: Meaningless in a NOBITS section, which has no bytes in the file.
      - id: len_body
        -orig-id: sh_size
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: link
        -orig-id: sh_link
        type: u4
        doc: |
          Index of a symbol table's strings, or of a relocation table's symbols.
      - id: info
        -orig-id: sh_info
        type: u4
        doc: In a relocation table, the index of the section that it patches.
      - id: alignment
        -orig-id: sh_addralign
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
      - id: len_entry
        -orig-id: sh_entsize
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
  elf_symbol:
    -orig-id: Elf_Sym
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: The two classes order the fields differently.
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch4.symtab.html
    seq:
      - id: ofs_name
        -orig-id: st_name
        type: u4
        doc: Counts from the start of the linked string table.
      - id: value32
        -orig-id: st_value
        type: u4
        if: not _root.is_64
      - id: size32
        -orig-id: st_size
        type: u4
        if: not _root.is_64
      - id: info
        -orig-id: st_info
        type: u1
        doc: The binding in the high four bits, the type in the low four.
      - id: other
        -orig-id: st_other
        type: u1
        doc: The visibility in the low two bits.
      - id: section_index
        -orig-id: st_shndx
        type: u2
        doc: |
          0 for an undefined symbol. 0xffff means that the index is in the
          SYMTAB_SHNDX section; other values from 0xff00 up name no section.
      - id: value64
        -orig-id: st_value
        type: u8
        if: _root.is_64
      - id: size64
        -orig-id: st_size
        type: u8
        if: _root.is_64
    instances:
      value:
        value: '_root.is_64 ? value64 : value32'
        doc: An address; in a relocatable file, an offset into the section.
      size:
        value: '_root.is_64 ? size64 : size32'
      symbol_type:
        value: info & 0xf
        doc: See the enum `symbol_types`.
      is_local:
        value: info < 0x10
  elf_relocation:
    -orig-id: Elf_Rela
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: |
      `r_info` is read as two fields, so that no expression needs 64 bits.
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch4.reloc.html
    params:
      - id: has_addend
        type: bool
    seq:
      - id: place
        -orig-id: r_offset
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
        doc: |
          The address to patch; in a relocatable file, an offset into the
          section.
      - id: info_first
        -orig-id: r_info
        type: u4
      - id: info_second
        -orig-id: r_info
        type: u4
        if: _root.is_64
      - id: addend
        -orig-id: r_addend
        type:
          switch-on: _root.is_64
          cases:
            false: s4
            true: s8
        if: has_addend
    instances:
      symbol_index:
        value: >-
          _root.is_64 ? (_root.is_le ? info_second : info_first)
          : info_first / 256
      relocation_type:
        value: >-
          _root.is_64 ? (_root.is_le ? info_first : info_second)
          : info_first % 256
        doc: Specific to the machine.
  elf_dynamic_entry:
    -orig-id: Elf_Dyn
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch5.dynamic.html
    seq:
      - id: tag
        -orig-id: d_tag
        type:
          switch-on: _root.is_64
          cases:
            false: s4
            true: s8
        doc: See the enum `dynamic_tags`.
      - id: value
        -orig-id: d_un
        type:
          switch-on: _root.is_64
          cases:
            false: u4
            true: u8
  elf_word:
    -orig-id: Elf_Word
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: One item of an extended section index table or of a hash table.
    seq:
      - id: value
        -orig-id: Elf_Word
        type: u4
  elf_hash_header:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc-ref: https://www.sco.com/developers/gabi/2013-06-10/ch5.dynamic.html#hash
    seq:
      - id: num_buckets
        -orig-id: nbucket
        type: u4
      - id: num_chains
        -orig-id: nchain
        type: u4
        doc: Equal to the number of dynamic symbols.
  elf_gnu_hash_header:
    meta:
      endian:
        switch-on: _root.is_le
        cases:
          true: le
          false: be
    doc: |
      The Bloom filter, the buckets and the chains follow. The last dynamic
      symbol ends the chain of the highest bucket; bit 0 marks a chain's end.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/include/llvm/Object/ELFTypes.h Elf_GnuHash_Impl
    seq:
      - id: num_buckets
        -orig-id: nbuckets
        type: u4
      - id: first_symbol_index
        -orig-id: symndx
        type: u4
        doc: Symbols before this one are not hashed.
      - id: num_bloom_words
        -orig-id: maskwords
        type: u4
        doc: Each is as wide as an address.
      - id: bloom_shift
        -orig-id: shift2
        type: u4
enums:
  file_types:
    0:
      id: no_type
      -orig-id: ET_NONE
    1:
      id: rel
      -orig-id: ET_REL
    2:
      id: executable
      -orig-id: ET_EXEC
    3:
      id: dynamic
      -orig-id: ET_DYN
    4:
      id: core
      -orig-id: ET_CORE
  machines:
    3:
      id: i386
      -orig-id: EM_386
    21:
      id: ppc64
      -orig-id: EM_PPC64
    62:
      id: x86_64
      -orig-id: EM_X86_64
    183:
      id: aarch64
      -orig-id: EM_AARCH64
    190:
      id: cuda
      -orig-id: EM_CUDA
    224:
      id: amdgpu
      -orig-id: EM_AMDGPU
    243:
      id: riscv
      -orig-id: EM_RISCV
  segment_types:
    0:
      id: unused
      -orig-id: PT_NULL
    1:
      id: load
      -orig-id: PT_LOAD
    2:
      id: dynamic
      -orig-id: PT_DYNAMIC
    3:
      id: interp
      -orig-id: PT_INTERP
    4:
      id: note
      -orig-id: PT_NOTE
    6:
      id: phdr
      -orig-id: PT_PHDR
    7:
      id: tls
      -orig-id: PT_TLS
    0x6474e550:
      id: gnu_eh_frame
      -orig-id: PT_GNU_EH_FRAME
    0x6474e551:
      id: gnu_stack
      -orig-id: PT_GNU_STACK
    0x6474e552:
      id: gnu_relro
      -orig-id: PT_GNU_RELRO
  section_types:
    0:
      id: unused
      -orig-id: SHT_NULL
    1:
      id: progbits
      -orig-id: SHT_PROGBITS
    2:
      id: symtab
      -orig-id: SHT_SYMTAB
    3:
      id: strtab
      -orig-id: SHT_STRTAB
    4:
      id: rela
      -orig-id: SHT_RELA
    5:
      id: hash
      -orig-id: SHT_HASH
    6:
      id: dynamic
      -orig-id: SHT_DYNAMIC
    7:
      id: note
      -orig-id: SHT_NOTE
    8:
      id: nobits
      -orig-id: SHT_NOBITS
    9:
      id: rel
      -orig-id: SHT_REL
    11:
      id: dynsym
      -orig-id: SHT_DYNSYM
    18:
      id: symtab_shndx
      -orig-id: SHT_SYMTAB_SHNDX
    0x6fff4c0b:
      id: llvm_offloading
      -orig-id: SHT_LLVM_OFFLOADING
    0x6ffffff6:
      id: gnu_hash
      -orig-id: SHT_GNU_HASH
  symbol_types:
    0:
      id: no_type
      -orig-id: STT_NOTYPE
    1:
      id: data
      -orig-id: STT_OBJECT
    2:
      id: code
      -orig-id: STT_FUNC
    3:
      id: section
      -orig-id: STT_SECTION
    4:
      id: file
      -orig-id: STT_FILE
    10:
      id: amdgpu_hsa_kernel
      -orig-id: STT_AMDGPU_HSA_KERNEL
  dynamic_tags:
    0:
      id: last
      -orig-id: DT_NULL
    1:
      id: needed
      -orig-id: DT_NEEDED
    4:
      id: hash
      -orig-id: DT_HASH
    5:
      id: strtab
      -orig-id: DT_STRTAB
    6:
      id: symtab
      -orig-id: DT_SYMTAB
    7:
      id: rela
      -orig-id: DT_RELA
    10:
      id: strsz
      -orig-id: DT_STRSZ
    11:
      id: syment
      -orig-id: DT_SYMENT
    0x6ffffef5:
      id: gnu_hash
      -orig-id: DT_GNU_HASH
