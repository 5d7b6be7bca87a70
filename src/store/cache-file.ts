import { closeSync, openSync, readSync, renameSync, unlink, writeFileSync } from 'node:fs';
import { DefaultDeserializer, DefaultSerializer } from 'node:v8';
import { crc32 } from 'node:zlib';

// The file is a row of parts, each after its length and checksum: the value as V8 serialises it, then each of its
// typed arrays. Those go straight between memory and the disk, so that saving or loading needs no second copy.
// Each checksum continues the one before, so that parts of two writers' files cannot pass for one file.

const ARRAY_KINDS = [Uint8Array, Int32Array, Float32Array, Float64Array];

function partsOf(value: unknown): Uint8Array[] {
  const arrays: Uint8Array[] = [];
  const serializer = Object.assign(new DefaultSerializer(), {
    _writeHostObject(array: NodeJS.TypedArray): void {
      serializer.writeUint32(ARRAY_KINDS.findIndex((kind) => array instanceof kind));
      arrays.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    },
  });
  serializer.writeHeader();
  serializer.writeValue(value);
  return [serializer.releaseBuffer(), ...arrays];
}

/** Class instances are saved as plain objects. A cache only saves time, so a fault of the disk is ignored. */
export function writeCache(path: string, value: unknown): void {
  const parts = partsOf(value);
  // The draft's name is fixed, so that killed runs leave no pile of them. If two writers mix, the checksums fail.
  const draft = `${path}~`;
  try {
    withFile(draft, 'w', (file) => {
      let checksum = 0;
      for (const part of parts) {
        checksum = crc32(part, checksum);
        writeFileSync(file, Uint32Array.of(part.length, checksum));
        writeFileSync(file, part);
      }
    });
    renameSync(draft, path);
  } catch {
    // The draft must not keep a full disk full. Where it cannot be removed either, it stays.
    unlink(draft, () => {});
  }
}

/** Returns undefined if the file is missing or damaged. */
export function readCache(path: string): unknown {
  try {
    return withFile(path, 'r', (file) => {
      const readPart = partReader(file);
      const deserializer = Object.assign(new DefaultDeserializer(readPart()), {
        _readHostObject: (): unknown =>
          new (ARRAY_KINDS[deserializer.readUint32()] as Int32ArrayConstructor)(readPart().buffer),
      });
      deserializer.readHeader();
      return deserializer.readValue();
    });
  } catch {
    return undefined;
  }
}

function partReader(file: number): () => Uint8Array {
  const head = new Uint32Array(2);
  return () => {
    const checksum = head[1];
    const hasHead = readSync(file, head) === head.byteLength;
    const part = new Uint8Array(head[0] as number);
    if (!hasHead || readSync(file, part) < part.length || crc32(part, checksum) !== head[1]) throw new Error('damaged');
    return part;
  };
}

function withFile<Result>(path: string, flags: 'r' | 'w', use: (file: number) => Result): Result {
  const file = openSync(path, flags);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}
