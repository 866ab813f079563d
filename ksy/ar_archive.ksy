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
doc: |
  A static library: members with text headers, each padded to an even length. A
  thin archive stores only its symbol and name tables, and names other files.
doc-ref: https://github.com/llvm/llvm-project/blob/llvmorg-22.1.0/llvm/lib/Object/Archive.cpp
types:
  ar_header:
    seq:
      - id: magic
        -orig-id: ARMAG
        size: 8
        type: str
        encoding: ISO-8859-1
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
        encoding: ISO-8859-1
        pad-right: 0x20
        doc: |
          Decimal. It includes a BSD name. In a thin archive it is the size of
          the outside file.
      - id: magic
        -orig-id: ar_fmag
        contents: "`\n"
