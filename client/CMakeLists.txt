# The client library, its oracles, the command line and the labelling page.
