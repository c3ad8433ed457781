"""`closeup simulate`: the routing rules and the paper's policy, put to the same made-up town on a virtual clock."""
