// The numbers of the B-FAST wire format. Everything on the wire is little-endian.

/** "BF", read as a u16. */
export const MAGIC = 0x4642;
export const VERSION = 1;
/** Magic, flags, version and the count of key table entries. */
export const HEADER_BYTES = 6;

export const NULL = 0x10;
export const FALSE = 0x20;
export const TRUE = 0x21;
/** The low four bits hold the value. */
export const SMALL_INTEGER = 0x30;
export const INTEGER = 0x38;
export const FLOAT = 0x40;
export const STRING = 0x50;
export const LIST = 0x60;
export const OBJECT = 0x70;
export const OBJECT_END = 0x7f;
export const BYTES = 0x80;
export const FLOAT_ARRAY = 0x90;
export const DATE_TIME = 0xd1;
export const DATE = 0xd2;
export const TIME = 0xd3;
export const UUID = 0xd4;
export const DECIMAL = 0xd5;

/** The root is at depth 1, and scalars count. */
export const MAX_DEPTH = 128;
export const MAX_KEY_BYTES = 255;
export const MAX_TABLE_ENTRIES = 65_535;

export const MIME_TYPE = "application/x-bfast";
