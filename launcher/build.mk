# The clblame command.
LAUNCHER := $(BUILD)/clblame
LAUNCHER_SOURCES := $(sort $(wildcard launcher/*.c launcher/*/*.c))
LAUNCHER_OBJECTS := $(LAUNCHER_SOURCES:%.c=$(BUILD)/obj/%.o)
LAUNCHER_FLAGS := $(BASE_FLAGS) $(SANITIZE_FLAGS) -I. -Ilauncher
PRODUCTS += $(LAUNCHER)

$(BUILD)/obj/launcher/%.o: launcher/%.c
	@mkdir -p $(@D)
	$(CC) $(LAUNCHER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(LAUNCHER): $(LAUNCHER_OBJECTS) $(COMMON_ARCHIVE)
	$(CC) $(PLAIN_LINK) $(SANITIZE_FLAGS) $(CFLAGS) $(LDFLAGS) $^ -o $@ -ljson-c -pthread

-include $(LAUNCHER_OBJECTS:.o=.d)
