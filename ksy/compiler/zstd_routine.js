// `process: zstd` for the Web IDE's worker. one_file.js puts the decoder, fzstd, before this.
self.Zstd = {
  Zstd: class {
    decode(data) {
      return fzstd.decompress(data.subarray(0, this.frameSize(data)));
    }

    // A bundle of version 1 states no size, and fzstd refuses what follows the frame. RFC 8878, section 3.1.1.
    frameSize(data) {
      const flags = data[4];
      const isSingleSegment = (flags >> 5) & 1;
      const windowBytes = 1 - isSingleSegment;
      const dictionaryBytes = [0, 1, 2, 4][flags & 3];
      const contentSizeBytes = [isSingleSegment, 2, 4, 8][flags >> 6];
      const checksumBytes = flags & 4;
      let end = 5 + windowBytes + dictionaryBytes + contentSizeBytes;
      let isLast = false;
      while (!isLast && end < data.length) {
        const block = data[end] | (data[end + 1] << 8) | (data[end + 2] << 16);
        const isOneRepeatedByte = ((block >> 1) & 3) === 1;
        end += 3 + (isOneRepeatedByte ? 1 : block >> 3);
        isLast = block & 1;
      }
      return end + checksumBytes;
    }
  },
};
KaitaiStream.prototype.hasZstd = true;
