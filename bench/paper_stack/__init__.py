"""The query understanding of von der Weth and others (2019), rebuilt as the paper describes it, to measure against."""
