"""Making the models of `closeup.understanding`: examples, the paper's generator, and the two trainers."""
