/** A small register whose one owner is about to leave. */
export const PAGES = 'docs/register';
export const ROSTER = 'chart/values.yaml';
export const pathOf = (slug: string) => `${PAGES}/${slug}.mdx`;

export const MARA = 'Mara Lindqvist (@mlindqvist, mara@example.com)';
export const TOMAS = 'Tomas Brandt (@tbrandt, tomas@example.com)';
export const YUNA = 'Yuna Park (@ypark, yuna@example.com)';
export const LEAVER = { email: 'mara@example.com' };

export const ROSTER_SECRET = 'roster-secret-that-must-stay-in-git';
export const roster = ({ dispatch = '[vans:read, vans:write]', billing = '[trips:read, trips:write]' } = {}) => `oauth:
  clients:
    - id: dispatch
      secret: ${ROSTER_SECRET}
      scopes: ${dispatch}
    - id: billing
      scopes: ${billing}
`;
export const FROZEN = roster({ dispatch: '[vans:read]' });

export function page({ kind = 'Actuation', owner = `${MARA}, Routing`, principals = '`dispatch`' } = {}) {
  return `# A counterpart

* **Kind:** ${kind}
* **Version:** 1
* **Depot owner:** Depot squad
* **Counterpart owner:** ${owner}

## What breaks

Vans get no routes.

## Enforcement

* **Principal:** ${principals}

## Change log

* 2026-02-16 v1: first written.
`;
}

export const BILLING = page({ kind: 'Projection', owner: `${YUNA}, Billing`, principals: '`billing`' });
export const FILES = { [ROSTER]: roster(), [pathOf('dispatch')]: page(), [pathOf('billing')]: BILLING };

export const RULES = { register: { directory: PAGES }, roster: { files: [ROSTER], clients: 'oauth.clients' } };

export const lapseEntries = (text = '') => text.match(/ownership lapsed/g)?.length ?? 0;
