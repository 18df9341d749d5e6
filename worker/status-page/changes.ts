/** A change to the roster, as ids and scopes. Never its text: a client's line may hold its secret. */

import { html } from 'hono/html';
import { isResting } from '../../lifecycle/states.js';
import { byPrincipal, describeScopes, without } from '../../register/collections.js';
import type { FreezeEffect, PrincipalScopes } from '../../register/facts.js';
import { describeLostOperations, describeUnclassified, impactOf } from '../../register/plans/api-impact.js';
import { putBack } from '../../register/plans/claim.js';
import { freezeEffectOf } from '../../register/plans/effect.js';
import { isRosterReadable, type Register } from '../../register/register.js';
import type { Tip } from '../../services/repository.js';
import { READS_CAN_BREAK } from '../../wording/advice.js';
import { describeUsage } from '../../wording/usage.js';
import type { Services } from '../services.js';
import { type Html, section, warning } from './layout.js';
import { awaitsReview, type Standing } from './standing.js';
import { within } from './within.js';

type Readers = Pick<Services, 'config' | 'proposals' | 'usage'>;

/** What the open proposal holds, or else what a restore or a freeze would do. `deadline` bounds the outside reads. */
export async function changes(
  services: Readers,
  register: Register,
  standing: Standing,
  deadline: number,
): Promise<Html> {
  const { slug, page, open, out, view } = standing;
  if (!page || standing.badges.includes('unreadable') || !isRosterReadable(register)) return undefined;

  async function losses(effect: FreezeEffect): Promise<Html> {
    const { removed, kept, surviving, flags } = effect;
    const usage = (await within(deadline, services.usage(register, removed)).catch(() => undefined)) ?? [];
    const evidence = (principal: string, scope: string) => {
      const found = usage.find((it) => it.principal === principal && it.scope === scope);
      if (found) return describeUsage(found);
      return services.config.usage && 'usage unknown';
    };
    const impact = removed.length > 0 ? impactOf(register, effect) : undefined;
    return html`${removed.length > 0 ? scopeList(removed, 'loses', evidence, kept) : html`<p>It removes no scope.</p>`}
      ${warning(surviving.length > 0 ? `The freeze is partial, leaving ${describeScopes(surviving)}.` : undefined)}
      ${flags.map(({ detail }) => warning(detail))}
      ${impact && operations('API operations lost', describeLostOperations(impact))}
      ${impact && operations('What the unclassified scopes are for. They stay', describeUnclassified(impact))}
      ${removed.length > 0 ? html`<p class="quiet">${READS_CAN_BREAK}</p>` : undefined}`;
  }

  if (awaitsReview(standing) && view?.proposal) {
    const { kind: type, branch, ...opened } = view.proposal;
    const title = `What the ${type} under review changes`;
    const doubt = await within(deadline, services.proposals.tip(branch)).then(
      (tip) => whyNotAsProposed(tip, opened.plan),
      () => 'Its branch cannot be read just now, so read the change there.',
    );
    if (doubt) return section(title, warning(doubt));
    return section(
      title,
      type === 'claim' ? gains(opened.scopes) : await losses(asProposed(register, slug, opened.scopes)),
    );
  }
  if (out.length > 0) {
    const { restored, flags } = putBack(register, page);
    const refusals = flags.map(({ detail }) => warning(detail));
    return section('What a claim or a restore gives back', [gains(byPrincipal(restored)), ...refusals]);
  }
  if (!page.eligible || isResting(open) || open === 'claiming') return undefined;
  return section('What a freeze would change', await losses(freezeEffectOf(register, slug)));
}

function operations(title: string, lines: string[]): Html {
  if (lines.length === 0) return undefined;
  return html`<h3>${title}</h3><ul class="operations" aria-label="${title}">${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
}

function whyNotAsProposed(tip: Tip | undefined, plan: string | undefined): string | undefined {
  if (!tip) return 'Its branch is gone: it has just been merged or closed.';
  if (!tip.plan)
    return 'A person has changed its branch, or has it checked out, so it may differ from what lapse proposed. Read the change there.';
  return plan && tip.plan !== plan ? 'Its branch is being brought up to date. Reload in a moment.' : undefined;
}

/** The effect of removing just these scopes, which may not be what a freeze planned today would remove. */
function asProposed(register: Register, slug: string, removed: PrincipalScopes[]): FreezeEffect {
  const today = freezeEffectOf(register, slug);
  const spared = without(today.removed, removed);
  const kept = without(byPrincipal([...today.kept, ...spared]), removed);
  return { removed, kept, surviving: byPrincipal([...today.surviving, ...spared]), flags: today.flags };
}

function gains(rows: PrincipalScopes[]): Html {
  return rows.length > 0 ? scopeList(rows, 'gets back') : html`<p>No scope comes back.</p>`;
}

function scopeList(
  rows: PrincipalScopes[],
  verb: 'loses' | 'gets back',
  note?: (principal: string, scope: string) => string | undefined,
  kept: PrincipalScopes[] = [],
): Html {
  const client = ({ principal, scopes }: PrincipalScopes) => {
    const keeps = kept.find((row) => row.principal === principal)?.scopes.join(', ');
    const line = (scope: string) =>
      html`<li><code class="${verb === 'loses' ? 'removed' : 'added'}">${scope}</code> ${note?.(principal, scope)}</li>`;
    return html`<li>
      <p><strong>${principal}</strong> ${verb}</p>
      <ul>${scopes.map(line)}</ul>
      ${keeps && html`<p class="quiet">It keeps ${keeps}.</p>`}
    </li>`;
  };
  return html`<ul class="cards changes">${rows.map(client)}</ul>`;
}
