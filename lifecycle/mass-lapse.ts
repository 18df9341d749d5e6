import type { MassLapse, OffboardingReport, PageResult } from './reports.js';

/** So many at once is more likely a bad export than a real exodus. */
export function massLapse(wouldStart: number, eligible: number): MassLapse | undefined {
  return wouldStart > 5 && wouldStart > eligible / 4 ? { wouldStart, eligible } : undefined;
}

/** The report to give in place of going ahead, if a dry run shows that too many clocks would start. */
export function withholdMassLapse(forecast: OffboardingReport): OffboardingReport | undefined {
  const withheld = massLapse(forecast.started, forecast.eligible);
  const items = forecast.pages.items.map(
    (item): PageResult =>
      ['started', 'watching'].includes(item.result)
        ? { page: item.page, result: 'withheld', message: item.message }
        : // Nothing is recorded, so the squad hears of an exempt page when the notice is confirmed.
          { ...item, needsLook: item.result === 'exempt' ? undefined : item.needsLook },
  );
  return withheld && { ...forecast, started: 0, pages: { ...forecast.pages, items }, withheld };
}
