meta:
  id: pe_coff
  title: Windows PE image or COFF object
  file-extension:
    - dll
    - exe
    - obj
    - pyd
  xref:
    justsolve: Portable_Executable
    wikidata: Q1076355
  license: MIT
  ks-version: '0.11'
  endian: le
doc: |
  The section table of a PE image, a COFF object or a bigobj, which is all that
  finding GPU code needs.
doc-ref: https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
types:
  dos_header:
    -orig-id: IMAGE_DOS_HEADER
    seq:
      - id: magic
        -orig-id: e_magic
        contents: MZ
      - id: reserved1
        -orig-id: e_cblp
        size: 58
        doc: Only DOS reads these fields.
      - id: ofs_pe_header
        -orig-id: e_lfanew
        type: u4
  pe_header:
    -orig-id: IMAGE_NT_HEADERS
    seq:
      - id: magic
        -orig-id: Signature
        contents: [PE, 0, 0]
      - id: coff
        -orig-id: FileHeader
        type: coff_header
  coff_header:
    -orig-id: IMAGE_FILE_HEADER
    doc: The optional header follows, and then the section table.
    seq:
      - id: machine
        -orig-id: Machine
        type: u2
        doc: 0x8664 for x86-64, 0xaa64 for ARM64, 0x14c for x86.
      - id: num_sections
        -orig-id: NumberOfSections
        type: u2
      - id: timestamp
        -orig-id: TimeDateStamp
        type: u4
      - id: ofs_symbols
        -orig-id: PointerToSymbolTable
        type: u4
        doc: 0 when there is none. The string table follows the 18-byte symbols.
      - id: num_symbols
        -orig-id: NumberOfSymbols
        type: u4
      - id: len_optional_header
        -orig-id: SizeOfOptionalHeader
        type: u2
        doc: 0 in an object.
      - id: characteristics
        -orig-id: Characteristics
        type: u2
  bigobj_header:
    -orig-id: ANON_OBJECT_HEADER_BIGOBJ
    doc: |
      Import library members start with the same four bytes, so only the class
      ID tells a bigobj. The section table follows.
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/include/llvm/BinaryFormat/COFF.h BigObjHeader
    seq:
      - id: magic
        -orig-id: Sig1
        contents: [0, 0, 0xff, 0xff]
      - id: version
        -orig-id: Version
        type: u2
        valid:
          min: 2
      - id: machine
        -orig-id: Machine
        type: u2
      - id: timestamp
        -orig-id: TimeDateStamp
        type: u4
      - id: class_id
        -orig-id: ClassID
        contents: [0xc7, 0xa1, 0xba, 0xd1, 0xee, 0xba, 0xa9, 0x4b,
                   0xaf, 0x20, 0xfa, 0xf6, 0x6a, 0xa4, 0xdc, 0xb8]
      - id: reserved1
        -orig-id: unused1
        size: 16
      - id: num_sections
        -orig-id: NumberOfSections
        type: u4
      - id: ofs_symbols
        -orig-id: PointerToSymbolTable
        type: u4
        doc: The string table follows the 20-byte symbols.
      - id: num_symbols
        -orig-id: NumberOfSymbols
        type: u4
  coff_section:
    -orig-id: IMAGE_SECTION_HEADER
    seq:
      - id: short_name
        -orig-id: Name
        size: 8
        terminator: 0
        doc: |
          An image cuts names to 8 bytes, so `.hip_fatbin` becomes `.hip_fat`.
          In an object, `/` and a decimal number, or `//` and a base-64 one, is
          an offset into the string table.
      - id: virtual_size
        -orig-id: VirtualSize
        type: u4
        doc: In an image, the size without file padding. 0 in an object.
      - id: address
        -orig-id: VirtualAddress
        type: u4
      - id: len_raw_data
        -orig-id: SizeOfRawData
        type: u4
      - id: ofs_body
        -orig-id: PointerToRawData
        type: u4
        doc: 0 when the section has no bytes in the file.
      - id: ofs_relocations
        -orig-id: PointerToRelocations
        type: u4
      - id: ofs_line_numbers
        -orig-id: PointerToLinenumbers
        type: u4
      - id: num_relocations
        -orig-id: NumberOfRelocations
        type: u2
      - id: num_line_numbers
        -orig-id: NumberOfLinenumbers
        type: u2
      - id: characteristics
        -orig-id: Characteristics
        type: u4
  coff_strings_header:
    seq:
      - id: total_size
        -orig-id: Size
        type: u4
        doc: Includes this field, from whose start names are addressed.
