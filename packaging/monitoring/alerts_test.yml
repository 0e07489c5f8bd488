# promtool test rules alerts_test.yml
rule_files: [alerts.yml]

tests:
  - name: a lost device alerts once, and recovers
    interval: 1m
    input_series:
      - series: 'accel_device_state{instance="host", id="a", state="lost"}'
        values: 0 1 1 1 0
      - series: 'accel_device_health{instance="host", id="a", health="failed"}'
        values: 0 1 1 1 0
    alert_rule_test:
      - {alertname: AcceleratorLost, eval_time: 0m, exp_alerts: []}
      - alertname: AcceleratorLost
        eval_time: 1m
        exp_alerts:
          - exp_labels: {instance: host, id: a, state: lost, severity: critical}
            exp_annotations: {summary: "a on host has left the bus"}
      - {alertname: AcceleratorFailed, eval_time: 3m, exp_alerts: []}
      - {alertname: AcceleratorLost, eval_time: 4m, exp_alerts: []}

  - name: health
    interval: 1m
    input_series:
      - series: 'accel_device_state{instance="host", id="a", state="lost"}'
        values: 0x7
      - series: 'accel_device_health{instance="host", id="a", health="failed"}'
        values: 0 1 1 0 0 0 0
      - series: 'accel_device_health{instance="host", id="a", health="degraded"}'
        values: 0 0 0 1 1 1 0
    alert_rule_test:
      - {alertname: AcceleratorFailed, eval_time: 1m, exp_alerts: []}
      - alertname: AcceleratorFailed
        eval_time: 2m
        exp_alerts:
          - exp_labels: {instance: host, id: a, health: failed, severity: critical}
            exp_annotations: {summary: "a on host should get no work"}
      - {alertname: AcceleratorFailed, eval_time: 3m, exp_alerts: []}
      - alertname: AcceleratorDegraded
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: host, id: a, health: degraded, severity: warning}
            exp_annotations: {summary: "a on host needs attention"}
      - {alertname: AcceleratorDegraded, eval_time: 6m, exp_alerts: []}

  - name: a device that did not come back
    interval: 1m
    input_series:
      - series: 'accel_devices{instance="host"}'
        values: 8 7x6 8
    alert_rule_test:
      - alertname: AcceleratorMissing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {instance: host, severity: warning}
            exp_annotations: {summary: "host lists fewer devices than it did"}
      - {alertname: AcceleratorMissing, eval_time: 8m, exp_alerts: []}

  - name: the first event alerts, and a harmless one does not
    interval: 1m
    input_series:
      - series: 'accel_event_timestamp_seconds{instance="host", id="a", response="reset_device"}'
        values: _ 60x15
      - series: 'accel_event_timestamp_seconds{instance="host", id="a", response="none"}'
        values: _ 60x15
    alert_rule_test:
      - alertname: AcceleratorEvent
        eval_time: 1m
        exp_alerts:
          - exp_labels: {instance: host, id: a, response: reset_device, severity: warning}
            exp_annotations: {summary: "a on host had an event that calls for: reset_device"}
      - {alertname: AcceleratorEvent, eval_time: 12m, exp_alerts: []}

  - name: running at the power limit is no fault
    interval: 1m
    input_series:
      - series: 'accel_throttle_reasons{instance="host", id="a", reason="thermal"}'
        values: 1x10 0
      - series: 'accel_throttle_reasons{instance="host", id="a", reason="power"}'
        values: 1x11
    alert_rule_test:
      - {alertname: AcceleratorSlowedDown, eval_time: 9m, exp_alerts: []}
      - alertname: AcceleratorSlowedDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {instance: host, id: a, reason: thermal, severity: warning}
            exp_annotations: {summary: "a on host is slowed down: thermal"}
      - {alertname: AcceleratorSlowedDown, eval_time: 11m, exp_alerts: []}

  - name: a source that is not needed is no fault
    interval: 1m
    input_series:
      - series: 'accel_source_state{instance="host", source="nvml", state="hung"}'
        values: 1x5 0
      - series: 'accel_source_state{instance="host", source="cuda", state="skipped"}'
        values: 1x6
    alert_rule_test:
      - alertname: AcceleratorSourceDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {instance: host, source: nvml, state: hung, severity: warning}
            exp_annotations: {summary: "nvml on host: hung"}
      - {alertname: AcceleratorSourceDown, eval_time: 6m, exp_alerts: []}

  - name: a release passes, and a sampler that keeps sticking alerts
    interval: 1m
    input_series:
      - series: 'accel_sampler_state{instance="host", state="sampling"}'
        values: 1x9 0 1x9 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0 1x9
    alert_rule_test:
      - {alertname: AcceleratorsNotSampled, eval_time: 16m, exp_alerts: []}
      - alertname: AcceleratorsNotSampled
        eval_time: 35m
        exp_alerts:
          - exp_labels: {instance: host, state: sampling, severity: warning}
            exp_annotations: {summary: "host mostly has no readings"}
      - {alertname: AcceleratorsNotSampled, eval_time: 44m, exp_alerts: []}

  - name: a file that nobody writes
    interval: 1m
    input_series:
      - series: 'accel_sampler_state{instance="host", state="sampling"}'
        values: 1x17
      - series: 'accel_sample_timestamp_seconds{instance="host"}'
        values: 0x16 1020
    alert_rule_test:
      - {alertname: AcceleratorTextfileOld, eval_time: 15m, exp_alerts: []}
      - alertname: AcceleratorTextfileOld
        eval_time: 16m
        exp_alerts:
          - exp_labels: {instance: host, severity: warning}
            exp_annotations: {summary: "The exporter on host has died and left its file"}
      - {alertname: AcceleratorTextfileOld, eval_time: 17m, exp_alerts: []}
