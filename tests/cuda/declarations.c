// The library's own declarations of the driver agree with the toolkit's cuda.h.
#include "facts.h"

#include <stdio.h>

int main(void) {
    int wrong = 0;
    for (int i = 0; own_facts[i].name; i++) {
        if (own_facts[i].value != toolkit_facts[i].value) {
            printf("%s is %lld, and %lld in cuda.h\n", own_facts[i].name, own_facts[i].value,
                   toolkit_facts[i].value);
            wrong++;
        }
    }
    return wrong > 0;
}
