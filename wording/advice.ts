/** What both the messages and the pull requests advise. */

export const READS_CAN_BREAK =
  'Reads can break too: many OAuth servers refuse a whole token request that names a scope the client no longer has.';

/** Only where somebody has left the company. */
export const ROTATE_SECRETS =
  'Rotate any client secret that the leaver may have known. Neither a freeze nor a claim changes a secret.';
