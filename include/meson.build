public_headers = files(
  'accelctl/accelctl.h',
  'accelctl/api.h',
  'accelctl/capture.h',
  'accelctl/context.h',
  'accelctl/cuda.h',
  'accelctl/doctor.h',
  'accelctl/error.h',
  'accelctl/export.h',
  'accelctl/field.h',
  'accelctl/health.h',
  'accelctl/inventory.h',
  'accelctl/pick.h',
  'accelctl/process.h',
  'accelctl/sample.h',
  'accelctl/topology.h',
  'accelctl/visibility.h',
)
install_headers(public_headers, subdir: 'accelctl')
