//! Cross-products for R, and the regressions that are solved from them.

use std::sync::Arc;

use extendr_api::prelude::*;
use rxscale_engine::model::{
    Design, IrlsStep, LeastSquares, Link, OriginSink, Predictor, Problem, ProductSink, Products, Real, Solution,
    Uncertainty, Weighting, Wide, solve,
};

use crate::arguments::{Spec, numbers, positions, texts};
use crate::designs::{counts_to_r, design_from_r, family_from_r, link_from_r};
use crate::job::{Job, with_job};
use crate::sinks::{add_shared_sink, take_sink};
use crate::streams::add_scorer;
use crate::values::{named_list, reals_to_r};

#[derive(Clone)]
enum AnyProducts {
    Plain(Arc<ProductSink<f64>>),
    Wide(Arc<ProductSink<Wide>>),
}

/// Evaluates `$body` with the cross-products, in whichever precision they have.
macro_rules! with_products {
    ($any:expr, |$products:ident| $body:expr) => {
        match $any {
            AnyProducts::Plain(sink) => {
                let $products = &*sink.products();
                $body
            }
            AnyProducts::Wide(sink) => {
                let $products = &*sink.products();
                $body
            }
        }
    };
}

#[extendr]
fn rs_origin_sink(job: i32, design: Robj) -> Robj {
    with_job(job, |job| Ok(add_shared_sink(job, OriginSink::new(design_from_r(&design)))))
}

#[extendr]
fn rs_finish_origins(job: i32, sink: i32) -> Robj {
    with_job(job, |job| Ok(take_sink::<OriginSink>(job, sink).finish().unwrap_or_default()))
}

fn weighting(design: &Design, pass: &Spec) -> Box<dyn Weighting> {
    let coefficients = Some(numbers(&pass.get("coefficients"))).filter(|all| !all.is_empty());
    match family_from_r(&Spec::new(&pass.get("family"))) {
        Some(family) => Box::new(IrlsStep::new(design, family, coefficients, pass.flag("gives_change") == Some(true))),
        None => Box::new(LeastSquares),
    }
}

#[extendr]
fn rs_product_sink(job: i32, design: Robj, pass: Robj) -> Robj {
    with_job(job, |job| {
        let (design, pass) = (design_from_r(&design), Spec::new(&pass));
        let (origins, weighting) = (numbers(&pass.get("origins")), weighting(&design, &pass));
        Ok(match pass.flag("is_wide") {
            Some(true) => add_shared_sink(job, ProductSink::<Wide>::new(design, origins, weighting)?),
            _ => add_shared_sink(job, ProductSink::<f64>::new(design, origins, weighting)?),
        })
    })
}

#[extendr]
fn rs_take_products(job: i32, sink: i32, is_wide: bool) -> Robj {
    with_job(job, |job| {
        let products =
            if is_wide { AnyProducts::Wide(take_sink(job, sink)) } else { AnyProducts::Plain(take_sink(job, sink)) };
        Ok(job.add(products))
    })
}

fn margins<T: Real>(products: &Products<T>) -> Robj {
    let columns = products.addresses();
    let constant = columns[0];
    named_list([
        ("counts", counts_to_r(products.counts)),
        ("totals", products.totals.clone().into()),
        ("weight", products.get(constant, constant).value().into()),
        ("means", reals_to_r(columns.iter().map(|&column| products.mean(constant, column)))),
        ("squares", reals_to_r(columns.iter().map(|&column| products.get(column, column).value()))),
        ("deviations", reals_to_r(columns.iter().map(|&column| products.centred(constant, column, column)))),
    ])
}

fn products(job: &Job, id: i32) -> AnyProducts {
    job.get::<AnyProducts>(id).clone()
}

/// The counts, and for each column its mean and its sums of squares about its origin and about its mean.
#[extendr]
fn rs_product_margins(job: i32, id: i32) -> Robj {
    with_job(job, |job| Ok(with_products!(products(job, id), |products| margins(products))))
}

/// The cross-products of some columns about their means, as the elements of a square matrix.
#[extendr]
fn rs_centred_products(job: i32, id: i32, columns: Robj) -> Robj {
    with_job(job, |job| {
        Ok(with_products!(products(job, id), |products| {
            let (all, columns) = (products.addresses(), positions(&columns));
            let pairs = columns.iter().flat_map(|&a| columns.iter().map(move |&b| (a, b)));
            reals_to_r(pairs.map(|(a, b)| products.centred(all[0], all[a], all[b])))
        }))
    })
}

/// Starts the task whose result is a solution.
#[extendr]
fn rs_solve(job: i32, id: i32, problem: Robj) -> Robj {
    with_job(job, |job| {
        let (any, spec) = (products(job, id), Spec::new(&problem));
        let constant = spec.positions("constant");
        let problem = Problem {
            columns: spec.positions("columns"),
            constant: constant.first().map_or(0..0, |&first| first..first + constant.len()),
            is_full_rank: spec.flag("is_full_rank") == Some(true),
            wants_variances: spec.flag("wants_variances") == Some(true),
            wants_covariances: spec.flag("wants_covariances") == Some(true),
        };
        job.start(move |control, _| {
            Ok(Some(Box::new(with_products!(any, |products| solve(products, &problem, control))?)))
        })
    })
}

#[extendr]
fn rs_take_solution(job: i32, id: i32) -> Robj {
    with_job(job, |job| {
        let solution = job.take::<Solution>(id);
        Ok(named_list([
            ("coefficients", solution.coefficients.concat().into()),
            ("residual_squares", solution.residual_squares.into()),
            ("variances", solution.variances.into()),
            ("covariances", solution.covariances.into()),
            ("least_share", solution.least_share.into()),
        ]))
    })
}

#[extendr]
fn rs_linear_scorer(job: i32, design: Robj, model: Robj) -> Robj {
    with_job(job, |job| {
        let spec = Spec::new(&model);
        let uncertainty = spec.number("quantile").map(|quantile| Uncertainty {
            covariances: numbers(&spec.get("covariances")),
            origins: numbers(&spec.get("origins")),
            quantile,
            noise: spec.number("noise").unwrap_or(0.0),
        });
        let outputs = texts(&spec.get("outputs"));
        let predictor = Predictor {
            design: design_from_r(&design),
            coefficients: numbers(&spec.get("coefficients")),
            link: link_from_r(&spec.get("link")).unwrap_or(Link::Power(1.0)),
            is_on_link_scale: spec.flag("is_on_link_scale") == Some(true),
            uncertainty,
            outputs: outputs.iter().map(|name| name.parse().expect("R asks for known outputs")).collect(),
        };
        Ok(add_scorer(job, predictor))
    })
}

extendr_module! {
    mod regression;
    fn rs_origin_sink;
    fn rs_finish_origins;
    fn rs_product_sink;
    fn rs_take_products;
    fn rs_product_margins;
    fn rs_centred_products;
    fn rs_solve;
    fn rs_take_solution;
    fn rs_linear_scorer;
}
