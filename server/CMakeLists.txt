# The server: session table, journals, and the gRPC and HTTP ports.
