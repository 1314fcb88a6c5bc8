/* R looks for R_init_rxscale; extendr generates the registration under another name. */
void R_init_rxscale_extendr(void *dll);
void register_extendr_panic_hook(void);
void rxscale_set_up_allocator(void);

void R_init_rxscale(void *dll) {
    rxscale_set_up_allocator();
    register_extendr_panic_hook();
    R_init_rxscale_extendr(dll);
}
