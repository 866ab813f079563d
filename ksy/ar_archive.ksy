meta:
  id: ar_archive
  title: Unix ar archive (GNU, BSD, COFF and thin)
  file-extension:
    - a
    - lib
  xref:
    justsolve: AR
    wikidata: Q300839
  license: MIT
  ks-version: '0.11'
  imports:
    - checked_range
    - gpu_binary
    - search_probe
doc: |
  A static library: members with text headers, each padded to an even length. A
  thin archive stores only its symbol and name tables, and names other files.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/llvm/lib/Object/Archive.cpp
seq:
  - id: header
    type: ar_header
  - id: members
    type: ar_member
    repeat: eos
instances:
  name_table_steps:
    type: search_probe(_index, members[_index].is_name_table)
    repeat: until
    repeat-until: _.is_match or _.index == members.size - 1
    if: members.size != 0
types:
  ar_header:
    seq:
      - id: magic
        -orig-id: ARMAG
        size: 8
        type: str
        encoding: ASCII
        valid:
          any-of: ['"!<arch>\n"', '"!<thin>\n"']
    instances:
      is_thin:
        value: magic == "!<thin>\n"
  ar_member_header:
    -orig-id: ar_hdr
    seq:
      - id: raw_name
        -orig-id: ar_name
        size: 16
        pad-right: 0x20
        doc: |
          `NAME/` (GNU, COFF) or `NAME` (BSD). `/N` is an offset into the member
          `//`, where a name ends with a slash and a newline (GNU) or a NUL
          (COFF). With `#1/N` (BSD) the first N bytes of the body are the name.
          `/`, `/SYM64/` and `__.SYMDEF` are symbol tables.
      - id: timestamp
        -orig-id: ar_date
        size: 12
      - id: owner_id
        -orig-id: ar_uid
        size: 6
      - id: group_id
        -orig-id: ar_gid
        size: 6
      - id: mode
        -orig-id: ar_mode
        size: 8
      - id: len_body_text
        -orig-id: ar_size
        size: 10
        type: str
        pad-right: 0x20
        encoding: ASCII
        doc: |
          Decimal. It includes a BSD name. In a thin archive it is the size of
          the outside file.
      - id: magic
        -orig-id: ar_fmag
        contents: "`\n"
  ar_member:
    -webide-representation: '{name} ({len_body:dec} bytes)'
    seq:
      - id: header
        size: 60
        type: ar_member_header
        valid:
          expr: >-
            _.raw_name.length != 0 and _.len_body_text.length != 0
            and _.len_body_text.to_i >= 0
      - id: body_range
        type: checked_range(_io.pos.as<u8>, len_body.as<u8>, 1, _io.size.as<u8>)
        valid:
          expr: len_bsd_name >= 0 and len_bsd_name <= len_body
        if: has_body
      - id: bsd_name
        size: len_bsd_name
        type: strz
        encoding: UTF-8
        if: has_body and len_bsd_name != 0
        doc: Padded with NULs.
      - id: table
        size: len_body - len_bsd_name
        type: ar_table
        if: is_table
      - id: body
        size: len_body - len_bsd_name
        type: gpu_binary
        if: has_body and not is_table
      - id: padding
        size: 1
        if: has_body and len_body % 2 == 1 and not _io.eof
        doc: A newline. The last member may lack it.
    instances:
      short_name:
        value: header.raw_name.to_s("UTF-8")
      len_body:
        value: header.len_body_text.to_i.as<s8>
      len_bsd_name:
        value: >-
          (short_name.length > 3 and short_name.substring(0, 3) == "#1/"
          ? short_name.substring(3, short_name.length).to_i : 0).as<s8>
      has_long_name:
        value: >-
          header.raw_name.length > 1 and header.raw_name[0] == 0x2f
          and header.raw_name[1] >= 0x30 and header.raw_name[1] <= 0x39
      is_table:
        value: header.raw_name[0] == 0x2f and not has_long_name
        doc: A GNU or COFF table of symbols or of long names.
      is_name_table:
        value: short_name == "//"
      has_body:
        value: is_table or not _root.header.is_thin
      name_offset:
        io: header._io
        pos: 1
        size: 15
        type: ar_name_offset
        terminator: 0x20
        if: has_long_name
      name_table_range:
        type: >-
          checked_range(_root.name_table_steps.last.index.as<u8>, 1, 1,
          (_root.name_table_steps.last.is_match ? _root.members.size : 0)
          .as<u8>)
        if: has_long_name
      name_range:
        type: >-
          checked_range(name_offset.digits.to_i.as<u8>, 1, 1,
          _root.members[name_table_range.offset.as<s4>].len_body.as<u8>)
        if: has_long_name
      long_name:
        io: _root.members[name_table_range.offset.as<s4>].table._io
        pos: name_range.start
        size: >-
          name_range.limit - name_range.offset < 4096
          ? name_range.limit - name_range.offset : 4096
        type: ar_long_name
        terminator: 0x0a
        if: has_long_name
        doc: At most 4096 bytes are read.
      stored_name:
        value: >-
          has_long_name ? long_name.text
          : has_body and len_bsd_name != 0 ? bsd_name : short_name
      name:
        value: >-
          not is_table and stored_name.length != 0 and stored_name.substring(
          stored_name.length - 1, stored_name.length) == "/"
          ? stored_name.substring(0, stored_name.length - 1) : stored_name
        doc: In a thin archive, a path from the archive's folder.
  ar_table:
    seq:
      - id: data
        size-eos: true
        doc: A symbol index, or names that other members point into.
  ar_name_offset:
    seq:
      - id: digits
        -orig-id: ar_name
        size-eos: true
        type: str
        terminator: 0x3a
        encoding: ASCII
        doc: |
          In a thin archive, a colon and a position in a nested archive may
          follow.
  ar_long_name:
    seq:
      - id: text
        size-eos: true
        type: strz
        encoding: UTF-8
        doc: Ends at a newline (GNU) or a NUL (COFF).
