groups:
  - name: accelctl
    rules:
      - alert: AcceleratorLost
        expr: accel_device_state{state="lost"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }} has left the bus"

      - alert: AcceleratorFailed
        expr: >-
          accel_device_health{health="failed"} == 1
          unless ignoring (health, state) accel_device_state{state="lost"} == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }} should get no work"

      - alert: AcceleratorDegraded
        expr: accel_device_health{health="degraded"} == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }} needs attention"

      # A GPU that is gone when the exporter starts is not lost, but absent.
      - alert: AcceleratorMissing
        expr: accel_devices < max_over_time(accel_devices[6h])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} lists fewer devices than it did"

      # By its time: a counter that is born at 1 shows no increase.
      - alert: AcceleratorEvent
        expr: >-
          time() - accel_event_timestamp_seconds{response=~"investigate|reset_device|reboot_host"} < 600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }} had an event that calls for: {{ $labels.response }}"

      - alert: AcceleratorSlowedDown
        expr: accel_throttle_reasons{reason=~"thermal|hardware|power_brake"} == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.id }} on {{ $labels.instance }} is slowed down: {{ $labels.reason }}"

      - alert: AcceleratorSourceDown
        expr: accel_source_state{state=~"failed|hung"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.source }} on {{ $labels.instance }}: {{ $labels.state }}"

      # An average, since a driver that hangs at each start lets a sample through now and then.
      - alert: AcceleratorsNotSampled
        expr: avg_over_time(accel_sampler_state{state="sampling"}[10m]) < 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} mostly has no readings"

      - alert: AcceleratorTextfileOld
        expr: >-
          time() - accel_sample_timestamp_seconds > 900
          and ignoring (state) accel_sampler_state{state="sampling"} == 1
        labels: {severity: warning}
        annotations:
          summary: "The exporter on {{ $labels.instance }} has died and left its file"
