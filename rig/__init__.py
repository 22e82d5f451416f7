"""Measures real query engines against a Hive Metastore. docs/rig.md describes its use."""
