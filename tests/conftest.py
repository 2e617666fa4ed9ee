"""Hypothesis is seeded and quick, unless `make fuzz` asks for a long, random search."""

import os

from hypothesis import HealthCheck, settings

_common = settings(deadline=None, suppress_health_check=list(HealthCheck), database=None)
settings.register_profile("quick", _common, max_examples=30, derandomize=True)
settings.register_profile("fuzz", _common, max_examples=600, derandomize=False, print_blob=True)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
