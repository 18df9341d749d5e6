import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import type { Payload, PayloadCodec } from '@temporalio/common';
import { LapseError, UsageError } from '../config/errors.js';

const ENCODING = 'binary/lapse-aes-256-gcm';
const [NONCE, TAG] = [12, 16];

const textOf = (bytes: Uint8Array | undefined) => Buffer.from(bytes ?? []).toString();

/**
 * Encrypts with the first key, and decrypts with any of them. Unencrypted payloads are let through, so that older
 * histories and signals from Temporal's own CLI still work. A payload under an unknown key makes a command fail. A
 * worker sets `ignoresUnknownKeys` and reads it as empty, because one such signal would otherwise block its workflow
 * for good.
 */
export function payloadCodec(setting = '', { ignoresUnknownKeys = false } = {}): PayloadCodec & { keyIds: string[] } {
  const keys = (setting.match(/[^\s,]+/g) ?? []).map((text) => {
    const key = Buffer.from(text, 'base64');
    if (key.length !== 32)
      throw new UsageError(
        'LAPSE_PAYLOAD_KEY must hold keys of 32 bytes in base64, newest first. Make one with `openssl rand -base64 32`.',
      );
    return { key, id: createHash('sha256').update(key).digest('hex').slice(0, 8) };
  });

  function encrypt(payload: Payload): Payload {
    const [newest] = keys;
    if (!newest) return payload;
    const nonce = randomBytes(NONCE);
    const cipher = createCipheriv('aes-256-gcm', newest.key, nonce);
    const sealed = [cipher.update(Buffer.from(payload.data ?? [])), cipher.final()];
    const { encoding = Buffer.alloc(0), ...others } = payload.metadata ?? {};
    const metadata = {
      ...others,
      encoding: Buffer.from(ENCODING),
      'plain-encoding': encoding,
      'key-id': Buffer.from(newest.id),
    };
    return { metadata, data: Buffer.concat([nonce, cipher.getAuthTag(), ...sealed]) };
  }

  function decrypt(payload: Payload): Payload {
    const { encoding, 'plain-encoding': plain, 'key-id': keyId, ...others } = payload.metadata ?? {};
    if (textOf(encoding) !== ENCODING || !plain || !payload.data) return payload;
    const { key } = keys.find(({ id }) => id === textOf(keyId)) ?? {};
    if (!key && ignoresUnknownKeys) return { metadata: { encoding: Buffer.from('binary/null') } };
    if (!key) throw new MissingKey(textOf(keyId));
    const decipher = createDecipheriv('aes-256-gcm', key, payload.data.subarray(0, NONCE));
    decipher.setAuthTag(payload.data.subarray(NONCE, NONCE + TAG));
    return {
      metadata: { ...others, encoding: plain },
      data: Buffer.concat([decipher.update(payload.data.subarray(NONCE + TAG)), decipher.final()]),
    };
  }

  return {
    keyIds: keys.map(({ id }) => id),
    encode: async (payloads) => payloads.map(encrypt),
    decode: async (payloads) => payloads.map(decrypt),
  };
}

export class MissingKey extends LapseError {
  constructor(id: string) {
    super(
      `Temporal holds data that was encrypted with a key that is not in LAPSE_PAYLOAD_KEY (its SHA-256 begins ${id}). Add that key.`,
    );
  }
}
