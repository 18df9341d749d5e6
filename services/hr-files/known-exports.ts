/** How one system exports its people. Columns and words are compared by their letters and digits alone. */
export interface KnownExport {
  name: string;
  /** Any one of these headings, or keys beside a JSON list, shows the export. Spaces and dashes do not count. */
  marks: RegExp;
  /** Headings that replace the usual ones, best first. */
  columns?: Partial<Record<'email' | 'name' | 'firstName' | 'lastName' | 'status', string[]>>;
  departed: string[];
  present: string[];
  /** Words that say nothing about employment, and need nobody's attention. */
  neither?: string[];
  /** The cells that show a guest or a bot, whose closed account is no departure. */
  outsiders?: Record<string, RegExp>;
}

const MICROSOFT_GUESTS = { usertype: /^guest$/i, userprincipalname: /#EXT#/i };

/** The first that fits is taken. */
const KNOWN_EXPORTS: KnownExport[] = [
  {
    name: 'Microsoft 365',
    marks: /^blockcredential$/i,
    columns: { status: ['Block credential'] },
    departed: ['true', 'yes'],
    present: ['false', 'no'],
    outsiders: MICROSOFT_GUESTS,
  },
  {
    name: 'Entra',
    marks: /^(?:accountenabled|userprincipalname)$/i,
    columns: { status: ['accountEnabled'] },
    departed: ['false', 'no'],
    present: ['true', 'yes'],
    outsiders: MICROSOFT_GUESTS,
  },
  {
    name: 'Google Workspace',
    marks: /\[(?:required|readonly)\]$/i,
    columns: {
      email: ['Email Address [Required]'],
      firstName: ['First Name [Required]'],
      lastName: ['Last Name [Required]'],
      status: ['Status [READ ONLY]'],
    },
    // Google has no other word for a closed account, unless the company pays for archiving.
    departed: ['suspended', 'archived'],
    present: ['active'],
  },
  {
    name: 'Slack',
    marks: /^(?:billingactive|has2fa|hassso)$/i,
    columns: { name: ['fullname'], status: ['status'] },
    departed: ['deactivated'],
    present: ['member', 'full member', 'active', 'admin', 'owner', 'primary owner', 'org admin', 'org owner'],
    // Slack calls a member inactive who has not signed in lately.
    neither: ['inactive', 'invited', 'bot', 'guest', 'single-channel guest', 'multi-channel guest'],
    outsiders: { email: /@slack-bots\.com$/i, expirationtimestamp: /[1-9]/ },
  },
  {
    name: 'Okta',
    marks: /^(?:(?:profile|user)\.(?:login|email|status)|statusChanged|person&username)$/i,
    departed: ['deprovisioned', 'deactivated', 'terminated', 'inactive'],
    present: [
      'active',
      'provisioned',
      'pending user action',
      'recovery',
      'password reset',
      'password expired',
      'locked out',
    ],
    neither: ['staged'],
  },
  {
    name: 'BambooHR',
    marks: /^(?:employee#|employmentHistoryStatus|photoUploaded|fields)$/i,
    columns: { status: ['Status', 'Employment Status', 'employmentHistoryStatus'] },
    departed: ['inactive', 'terminated'],
    present: ['active', 'full-time', 'part-time', 'contractor', 'intern'],
  },
];

const OKTA_REPORT = /^(?:login|username|primaryemail)$/i;

export function knownExport(headings: string[], statuses: string[] = []): KnownExport | undefined {
  const has = (pattern: RegExp) => headings.some((heading) => pattern.test(heading.replace(/[\s_-]/g, '')));
  // The reports of Okta's console have no heading that is theirs alone.
  const isOktaReport = (has(OKTA_REPORT) && has(/^status$/i)) || statuses.some((text) => /^deprovisioned$/i.test(text));
  return (
    KNOWN_EXPORTS.find(({ marks }) => has(marks)) ?? KNOWN_EXPORTS.find(({ name }) => isOktaReport && name === 'Okta')
  );
}
