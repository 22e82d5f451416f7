"""Short measurements that each answer one question, outside the timed workloads."""
