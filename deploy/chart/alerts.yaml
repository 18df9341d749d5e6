# A Prometheus rule file. docs/operations.md says what to do about each.
groups:
  - name: lapse
    rules:
      - alert: LapseWorkerMissing
        # The second half notices one register going quiet among several.
        expr: >-
          absent(lapse_lapses)
          or (count by (register) (last_over_time(lapse_lapses[1d])) unless count by (register) (lapse_lapses))
        for: 15m
        annotations:
          summary: No lapse worker is reporting, or it cannot reach Temporal.
      - alert: LapseStuck
        expr: >-
          max by (register) (lapse_blocked) > 0
          or max by (register) (lapse_overdue) > 0
          or max by (register) (lapse_waiting_notices) > 0
          or time() - min by (register) (lapse_nearest_deadline_timestamp_seconds) > 0
        for: 2h
        annotations:
          summary: A lapse or a notice is not moving.
      - alert: LapseClockStopped
        expr: max by (register) (lapse_stopped) > 0 or max by (register) (lapse_unattended_registers) > 0
        for: 15m
        annotations:
          summary: A clock was terminated, or is filed under a name that has no worker.
      - alert: LapseClockLost
        expr: max by (register) (lapse_lost_clocks) > 0
        for: 15m
        annotations:
          summary: The ledger holds a clock that Temporal does not. Run lapse recover.
      - alert: LapseNotWatching
        expr: max by (register) (lapse_watcher_running) == 0 or max by (register) (lapse_watcher_blocked) > 0
        for: 1h
        annotations:
          summary: The watcher is stopped or blocked, so edits and merges go unnoticed and the ledger is not saved.
      - alert: LapseMessagesFailing
        expr: max by (register) (lapse_failed_deliveries) > 0
        for: 2h
        annotations:
          summary: Reminders are not reaching Slack, and the clocks are still running.
      - alert: LapseButtonsFailing
        # A worker that cannot connect tries again at least every five minutes.
        expr: sum by (register) (increase(lapse_slack_failures_total{kind="socket"}[15m])) > 0
        for: 1h
        annotations:
          summary: A worker cannot connect to Slack, so the Claim button may be dead while the clocks run.
      - alert: LapseReviewMissed
        # A hundred days suits the quarterly default.
        expr: >-
          time() - max by (register) (lapse_last_review_timestamp_seconds) > 100 * 86400
          or time() - max by (register) (lapse_running_review_timestamp_seconds) > 86400
          or max by (register) (lapse_review_scheduled) == 0
        for: 1h
        annotations:
          summary: The register review is overdue, stuck or paused.
