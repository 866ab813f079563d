# What the one-file spec for the Web IDE has beyond the specs in ksy/. Each key names a spec, and its mappings are merged
# into that spec's. Only JavaScript runs this.
gpu_binary:
  doc: |
    The specs of softgpu-ksy in one file, for the Kaitai Web IDE. Upload this
    file, then a binary, and open `images`.
  instances:
    # one_file.js has moved the list of gpu_binary.ksy to `unfiltered_images`.
    images:
      type: >-
        image_row(row_steps[unfiltered_images.size - 1
        - (_index == 0 ? 0 : images[_index - 1].index + 1)].match_index)
      repeat: expr
      repeat-expr: row_steps.last.num_matches
      if: has_images
      doc: The rows of `unfiltered_images`, without the empty entries for a host.
    row_steps:
      type: >-
        search_step(unfiltered_images.size - 1 - _index,
        not unfiltered_images[unfiltered_images.size - 1 - _index].is_empty_host,
        _index == 0 ? 0 : row_steps[_index - 1].num_matches,
        _index == 0 ? 0 : row_steps[_index - 1].match_index)
      repeat: expr
      repeat-expr: unfiltered_images.size
      if: has_images
  types:
    gpu_image:
      instances:
        is_empty_host:
          value: not has_image and label.substring(0, 5) == "host-"
        kpack_image:
          value: >-
            _root.content.as<kpack_archive>.is_zstd
            ? _root.content.as<kpack_archive>.frame_list.frames[entry_index].body.image
            : _root.content.as<kpack_archive>.blobs[entry_index].body
    image_row:
      doc: |
        The IDE shows plain values first, then the other instances by name. These
        are named so that `kernels` is the first row to open.
      -webide-representation: '{label}'
      params:
        - id: index
          type: s4
      instances:
        label:
          value: >-
            _root.unfiltered_images[index].summary
            + (_root.unfiltered_images[index].is_packed
            and _root.unfiltered_images[index].container != file_kinds::aks2
            and not (_io.as<ide_stream>.has_zstd == true)
            ? ", or paste zstd.js into the console (docs/guides/look-at-the-bytes.md)" : "")
        kernels:
          value: more.kernels
          -webide-parse-mode: lazy
        more:
          value: _root.unfiltered_images[index]
          -webide-parse-mode: lazy
        raw_bytes:
          io: more.image._io
          pos: 0
          size-eos: true
          if: more.has_image
    ide_stream:
      doc: |
        Never read. A cast costs nothing in JavaScript, so a cast of `_io` to this
        type reaches the flag that zstd.js sets on every stream.
      params:
        - id: has_zstd
          type: bool
compressed_bundle:
  instances:
    has_zstd_bundle:
      value: >-
        header.method == methods::zstd and _io.as<ide_stream>.has_zstd == true
        and header.uncompressed_size <= 0x200_0000
      doc: The decoder, fzstd, may go wrong on output of more than 32 MiB.
    zstd_bundle:
      pos: len_header
      size: data.length
      type: offload_bundle
      process: zstd
      valid:
        expr: _._io.size == header.uncompressed_size
      if: has_zstd_bundle
hip_fat_binary:
  types:
    fat_bundle:
      instances:
        has_table:
          value: not is_zstd or compressed.has_zstd_bundle
        table:
          value: 'is_zstd ? compressed.zstd_bundle : extent.is_compressed ? compressed.bundle : plain'
kpack_archive:
  instances:
    has_bodies:
      value: 'is_zstd ? _io.as<ide_stream>.has_zstd == true : scheme.value.text == "none"'
    num_bodies:
      value: 'not has_bodies ? 0 : is_zstd ? frame_list.frames.size : blobs.size'
  types:
    kpack_frame_body:
      instances:
        image:
          pos: 0
          size-eos: true
          type: device_image
          process: zstd
          if: _io.as<ide_stream>.has_zstd == true
