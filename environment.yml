# The toolchain that scripts/setup.sh builds when the machine's own is not enough.
channels:
  - conda-forge
dependencies:
  - rust=1.96
  - rust-std-wasm32-unknown-unknown
  - nodejs=24
  - python=3.12
  - openssl # worker-build links against it
