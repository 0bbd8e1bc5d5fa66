groups:
  - name: gatehouse
    rules:
      - alert: GatehouseCriticalFindingsOpen
        expr: max by (server) (mcp_audit_server_critical_findings_open) > 0
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.server }} is in use with open critical findings: {{ $value }}'
      - alert: GatehouseMetricsMissing
        expr: absent(mcp_audit_scheduler_up)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Gatehouse cannot be scraped. Check the portal, its database and the metrics token.
      - alert: GatehouseSchedulerStopped
        expr: max(mcp_audit_scheduler_up) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No Gatehouse worker is scheduling audits or delivering alerts.
      - alert: GatehouseSweepOverdue
        expr: time() - max(mcp_audit_last_sweep_timestamp_seconds) > 2 * max(mcp_audit_interval_seconds)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'The last sweep ended {{ $value | humanizeDuration }} ago.'
      - alert: GatehouseQueueBacklog
        expr: min_over_time(max by (queue) (mcp_audit_queue_depth)[1h:1m]) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'The queue {{ $labels.queue }} has not been empty for an hour. Add a worker.'
      - alert: GatehouseAlertsUndelivered
        expr: max(mcp_audit_alert_deliveries_pending) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'Alerts that Gatehouse has not delivered: {{ $value }}. Its Alerts page says why.'
      - alert: GatehouseCoverageBelowTarget
        expr: min(mcp_audit_coverage_ratio) < 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: 'Coverage is {{ $value | humanizePercentage }}, and the target 100%.'
      - alert: GatehousePassRateBelowTarget
        expr: min(mcp_audit_pass_ratio) < 0.99
        for: 2h
        labels:
          severity: warning
        annotations:
          summary: 'The audit pass rate is {{ $value | humanizePercentage }}, and the target 99%.'
      - alert: GatehouseRepairsSlow
        expr: max(mcp_audit_mttr_seconds) > 86400
        for: 2h
        labels:
          severity: warning
        annotations:
          summary: 'Repairs take {{ $value | humanizeDuration }} on average, and the target is a day.'
