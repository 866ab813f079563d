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
  imports:
    - checked_range
  endian: le
doc: |
  The section table of a PE image, a COFF object or a bigobj, which is all that
  finding GPU code needs. `host_binary` gives the sections their meaning.
doc-ref: https://learn.microsoft.com/en-us/windows/win32/debug/pe-format
seq:
  - id: dos
    type: dos_header
    if: is_image
  - id: bigobj
    type: bigobj_header
    if: is_bigobj
  - id: object_header
    type: coff_header
    valid:
      expr: >-
        _.machine == 0x8664 or _.machine == 0xaa64 or _.machine == 0xa641
        or _.machine == 0xa64e or _.machine == 0x14c
    if: not is_image and not is_bigobj
    doc: An object has no magic, so a known machine stands in for one.
instances:
  magic:
    pos: 0
    size: 2
  is_image:
    value: magic == [0x4d, 0x5a]
  is_bigobj:
    value: magic == [0, 0]
  pe_range:
    type: checked_range(dos.ofs_pe_header, 1, 24, _io.size.as<u8>)
    if: is_image
  pe:
    pos: pe_range.start
    type: pe_header
    if: is_image
  coff:
    value: 'is_image ? pe.coff : object_header'
    if: not is_bigobj
    -webide-parse-mode: lazy
  sections_range:
    type: >-
      checked_range(
      is_bigobj ? 56
      : (is_image ? pe_range.offset + 24 : 20) + coff.len_optional_header,
      is_bigobj ? bigobj.num_sections : coff.num_sections, 40, _io.size.as<u8>)
  num_sections:
    value: sections_range.count.as<s4>
  sections:
    pos: sections_range.start
    type: coff_section
    repeat: expr
    repeat-expr: num_sections
  has_strings:
    value: '(is_bigobj ? bigobj.ofs_symbols : coff.ofs_symbols) != 0'
  symbols_range:
    type: >-
      checked_range(is_bigobj ? bigobj.ofs_symbols : coff.ofs_symbols,
      is_bigobj ? bigobj.num_symbols : coff.num_symbols,
      (is_bigobj ? 20 : 18).as<u8>, (_io.size - 4).as<u8>)
    if: has_strings
    doc: Leaves room for the size of the string table.
  strings_header:
    pos: symbols_range.start + symbols_range.size.as<s8>
    type: coff_strings_header
    valid:
      expr: >-
        _.total_size
        <= _io.size.as<u8> - symbols_range.offset - symbols_range.size
    if: has_strings
  strings:
    pos: symbols_range.start + symbols_range.size.as<s8>
    size: strings_header.total_size
    type: coff_string_table
    if: has_strings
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
        doc: |
          0x8664 for x86-64, 0xaa64 for ARM64, 0xa641 for ARM64EC, 0xa64e for
          ARM64X, 0x14c for x86.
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
    doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/include/llvm/BinaryFormat/COFF.h BigObjHeader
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
    -webide-representation: '{name} ({len_body:dec} bytes)'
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
    instances:
      has_long_name:
        value: >-
          _root.has_strings and short_name.length > 1 and short_name[0] == 0x2f
      name_digits:
        type: >-
          coff_base64_digit(short_name[_index + 2],
          _index == 0 ? 0 : name_digits[_index - 1].number)
        repeat: expr
        repeat-expr: short_name.length - 2
        if: has_long_name and short_name[1] == 0x2f
      name_range:
        type: >-
          checked_range(short_name[1] == 0x2f and short_name.length > 2
          ? name_digits.last.number
          : short_name.to_s("UTF-8").substring(1, short_name.length)
          .to_i.as<u8>, 1, 1, _root.strings._io.size.as<u8>)
        if: has_long_name
      long_name:
        io: _root.strings._io
        pos: name_range.start
        type: strz
        eos-error: false
        encoding: UTF-8
        if: has_long_name
      name:
        value: 'has_long_name ? long_name : short_name.to_s("UTF-8")'
      len_body:
        value: >-
          _root.is_image and virtual_size != 0 and virtual_size < len_raw_data
          ? virtual_size : len_raw_data
      has_body:
        value: ofs_body != 0 and len_body != 0
      body_range:
        type: checked_range(ofs_body, len_body.as<u8>, 1, _io.size.as<u8>)
        if: has_body
      body:
        pos: body_range.start
        size: body_range.size
        if: has_body
  coff_base64_digit:
    doc: The alphabet is that of RFC 4648, and the first digit is the highest.
    -webide-representation: '{number:dec}'
    params:
      - id: letter
        type: u1
      - id: previous_number
        type: u8
    instances:
      number:
        value: >-
          (previous_number * 64 + (letter >= 0x61 ? letter - 0x61 + 26
          : letter >= 0x41 ? letter - 0x41 : letter >= 0x30 ? letter - 0x30 + 52
          : letter == 0x2b ? 62 : 63).as<u8>).as<u8>
  coff_strings_header:
    seq:
      - id: total_size
        type: u4
        doc: Includes this field, from whose start names are addressed.
  coff_string_table:
    instances:
      strings:
        pos: 4
        type: strz
        eos-error: false
        encoding: UTF-8
        repeat: eos
