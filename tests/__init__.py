"""Without this file, a stray ``tests`` package in a dependency would hide the helpers here."""

import pytest

pytest.register_assert_rewrite("tests.lessons.standard", "tests.lessons.running")
