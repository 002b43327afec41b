declare module 'unbzip2-stream/lib/bzip2.js' {
  /** The next `count` bits. Given null, it skips to a whole byte. */
  export type Bits = (count: number | null) => number;

  const decoder: {
    /** The stream's block size, in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Decodes one block and returns the stream's checksum so far, or null at the stream's end. */
    decompress(bits: Bits, put: (byte: number) => void, work: Int32Array, size: number, crc: number): number | null;
  };
  export default decoder;
}
