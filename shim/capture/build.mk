# The compiler's own list of dependencies misses a file that the assembler reads.
$(BUILD)/obj/shim/capture/replay_writer.o: shim/capture/replay/replay.h
